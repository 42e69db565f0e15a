import { groupBy } from '../../../base/group-by.js';
import { slug } from '../../../core/plan/item.js';
import { marksIn } from '../marks.js';
import { DEEPEST_HEADING, type Section } from '../sections.js';
import { labelOf } from '../title.js';
import type { StatusRow, StatusTable } from './find.js';
import { rowName } from './row-name.js';

/** The rows of a table that sums up the plan's sections. A row and its section share a title, or a label with a word. */
export function rowsBySection(tables: StatusTable[], sections: Section[]): Map<Section, StatusRow> {
  if (tables.length === 0) return new Map();
  const named = sections
    .filter(({ depth, isTitle }) => depth <= DEEPEST_HEADING && !isTitle)
    .flatMap((section) => namesOfSection(section).map((name) => ({ name, section })));
  const byName = groupBy(named, ({ name }) => name);
  const rows = new Map<Section, StatusRow>();
  for (const row of tables.flatMap((table) => table.rows)) {
    const section = namesOfRow(row)
      .map((name) => byName.get(name))
      .find((found) => found?.length === 1)?.[0]?.section;
    if (section && !rows.has(section)) rows.set(section, row);
  }
  return rows;
}

function namesOfSection({ text: heading, ordinal }: Section): string[] {
  const { text } = marksIn(heading);
  const label = labelOf(text);
  const title = label?.rest ?? text.slice(ordinal?.end);
  const names = [
    title && slug(title),
    ordinal?.word && `${ordinal.word} ${ordinal.number}`,
    label?.kind === 'task' && `task ${label.name}`,
    label?.kind === 'code' && label.name,
  ];
  return [...new Set(names.flatMap((name) => name || []))];
}

function namesOfRow(row: StatusRow): string[] {
  const { title, label, ordinal, lead } = rowName(row);
  const { header, columns } = row.table;
  // Under "Phase", the number 2 is phase 2.
  const words = ordinal?.word
    ? [ordinal.word]
    : [columns.id, columns.title].map((at) => header[at ?? -1]?.toLowerCase());
  const hasOrdinalInTitle = !label && lead === '';
  return [
    slug(hasOrdinalInTitle ? title.slice(ordinal?.end) : title),
    ...(ordinal ? words.map((word) => `${word} ${ordinal.number}`) : []),
    ...(label && !/^[\d.]+$/.test(label) ? [label] : []),
  ];
}
