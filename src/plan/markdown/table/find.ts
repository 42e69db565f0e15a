import { type ExtraFields, readExtraFields } from '../../extra-fields.js';
import { FIELD_NAME, onlyStatus, type Status, statusOf } from '../../status/status.js';
import type { LineRange } from '../../text-edits.js';
import { ordinalOf } from '../ordinals.js';
import { isPlaceholder } from '../placeholder.js';
import { type Section, sectionFinder } from '../sections.js';
import { type Cell, cellsOf, shownText } from './cells.js';

/** A table with a row for each piece of work, and a column for its status. */
export interface StatusTable extends LineRange {
  section?: Section;
  header: string[];
  columns: { status: number; title: number; id?: number; after?: number };
  rows: StatusRow[];
}

export interface StatusRow {
  table: StatusTable;
  line: number;
  cells: Cell[];
  /** Unset if the cell is empty or isn't understood. */
  status?: Status;
  extra?: ExtraFields;
}

export const EXTRA_FIELDS = / ?<!-- (\{[^<>]*\}) -->$/;
const STATUS_HEADER = new RegExp(`(?:^|\\s)${FIELD_NAME}\\??$`, 'i');
const ID_HEADER = /^(?:#|№|id|no\.?|nr\.?|key|ref|\p{L}+ (?:id|#)|编号|序号|番号|번호)$/iu;
const TITLE_HEADER = /^(?:tasks?|title|name|story|feature|item|work item|step|phase|milestone)(?: name)?$/i;
const AFTER_HEADER =
  /^(?:depends(?: on)?|dependenc(?:y|ies)|deps|after|blocked by|prerequisites?|requires|依赖)$/i;
const LEGEND_HEADER = /^(?:meaning|symbol|icon|emoji|count|definition)$/i;
const ID = /^#?(?:[A-Z][A-Z\d]{0,9}(?:-[A-Z]+)?-?)?\d[\d.]*[a-z]?$/;
const TOTAL = /^(?:total|overall|sum|合计|总计|итого)(?![\p{L} ])/iu;

export function statusTables(lines: string[], spans: LineRange[], sections: Section[]): StatusTable[] {
  const sectionAt = sectionFinder(sections);
  return spans.flatMap((span) => {
    const section = sectionAt(span.start);
    const [head = [], , ...body] = lines.slice(span.start, span.end).map(cellsOf);
    const header = head.map(shownText);
    if (section?.within.criteria || header.some((name) => LEGEND_HEADER.test(name))) return [];
    const columns = columnsOf(header, body);
    if (!columns) return [];
    const table: StatusTable = { ...span, section, header, columns, rows: [] };
    table.rows = body.flatMap((cells, at) => {
      const title = shownText(cells[columns.title]);
      const extra = extraFieldsIn(cells[columns.title]);
      const status = statusOf(cells[columns.status]?.text ?? '');
      const isGroupTitle =
        cells.filter(({ text }) => text !== '').length === 1 &&
        cells.some(({ text }) => text.startsWith('**'));
      const isWork =
        /[\p{L}\p{N}]/u.test(title) && !isPlaceholder(title) && !TOTAL.test(title) && !isGroupTitle;
      return isWork || extra?.title ? { table, line: span.start + 2 + at, cells, status, extra } : [];
    });
    return table.rows.length > 0 || body.some((cells) => extraFieldsIn(cells[columns.title])) ? table : [];
  });
}

/** Whether its columns or its rows' numbers say that the rows are tasks. */
export function namesTasks({ header, columns, rows }: StatusTable): boolean {
  return (
    columns.id !== undefined ||
    TITLE_HEADER.test(header[columns.title] ?? '') ||
    rows.some(({ cells, extra }) => extra || ordinalOf(shownText(cells[columns.title]), 'item'))
  );
}

/** The status column is known by its name, or in any language by being the only one that holds statuses. */
function columnsOf(header: string[], body: Cell[][]): StatusTable['columns'] | undefined {
  const all = header.map((name, at) => ({
    at,
    name,
    values: body
      .map((cells) => cells[at]?.text.replaceAll('**', '') ?? '')
      .filter((text) => !/^[-–—]?$/.test(text)),
  }));
  const mostly = (values: string[], test: (text: string) => unknown): boolean =>
    values.filter(test).length * 2 > values.length;
  const named = all.filter(
    ({ name, values }) => STATUS_HEADER.test(name) && (values.length === 0 || values.some(statusOf)),
  );
  // "Yes" and "❌" also fill tables that compare things.
  const isOfWork = (text: string): boolean =>
    onlyStatus(text)?.language !== undefined || /^(?:\[.\]|[✅⬜☐🚧⏳🔄])/u.test(text);
  const filled = all.filter(({ values }) => mostly(values, (text) => onlyStatus(text) || isOfWork(text)));
  const sole = filled.length === 1 && mostly(filled[0]?.values ?? [], isOfWork) ? filled[0] : undefined;
  const status = named.find(({ name }) => /status/i.test(name)) ?? named[0] ?? sole;
  if (!status) return undefined;

  const after = all.find(({ name }) => AFTER_HEADER.test(name));
  const rest = all.filter((column) => column !== status && column !== after);
  const id = rest
    .slice(0, rest.length > 1 ? 1 : 0)
    .find(({ name, values }) => ID_HEADER.test(name) || mostly(values, (text) => ID.test(text)));
  const texts = rest.filter((column) => column !== id);
  // "Phase" beside "Task" only groups the rows.
  const titled = texts.filter(({ name }) => TITLE_HEADER.test(name));
  const title = titled.find(({ name }) => !/phase|milestone/i.test(name)) ?? titled[0] ?? texts[0];
  return title && { status: status.at, title: title.at, id: id?.at, after: after?.at };
}

function extraFieldsIn(cell: Cell | undefined): ExtraFields | undefined {
  return readExtraFields(EXTRA_FIELDS.exec(cell?.text ?? '')?.[1]);
}
