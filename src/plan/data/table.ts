import { z } from 'zod';
import { oneLine, stripControlCodes, toSingleLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Item } from '../../core/plan/item.js';
import { fileAndLine, type PlanDocument, type PlanEntry, type TextEdit } from '../format.js';
import { idAssigner } from '../ids.js';

export type RowValues = Record<string, unknown>;

/** A list of objects in a JSON or YAML file, which is changed by splicing its text. */
export interface Table {
  rows: Row[];
  append(rows: RowValues[]): TextEdit[];
  remove(rows: Set<Row>): TextEdit[];
}

export interface Row {
  line: number;
  data: unknown;
  /** Changes or adds keys. One whose value is undefined is left alone. */
  set(values: RowValues): TextEdit[];
}

export interface JsonRow extends Row {
  /** Takes members out of the list under `key`. */
  drop(key: string, isGone: (member: unknown) => boolean): TextEdit[];
}

export interface JsonTable extends Table {
  rows: JsonRow[];
}

/** A row as its format interprets it. The methods give the keys to set for each edit. */
export interface RowItem {
  row: Row;
  explicitId?: string;
  title: string;
  fields: Pick<Item, 'detail' | 'done'> & Partial<Pick<Item, 'after' | 'stage' | 'skipped'>>;
  mark(isDone: boolean): RowValues;
  /** The keys that hold this detail in place of the present one. */
  withDetail(detail: string): RowValues;
  withDependencies?(after: readonly string[]): RowValues;
  dropDependencies?(ids: Set<string>): TextEdit[];
}

export const textSchema = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => String(value ?? '').trim());
export const textListSchema = z
  .union([z.array(textSchema), textSchema.transform((one) => [one])])
  .optional()
  .transform((all = []) => all.filter(Boolean));
export const flagSchema = z
  .union([z.boolean(), z.stringbool(), z.literal([0, 1])])
  .nullish()
  .transform(Boolean);

/** The row's data, or a refusal that names its line and key. */
export function parseRow<Schema extends z.ZodType>(schema: Schema, row: Row, path: string): z.output<Schema> {
  const result = schema.safeParse(row.data);
  if (result.success) return result.data;
  const key = result.error.issues[0]?.path[0];
  if (key === undefined)
    throw new UserError(
      `${fileAndLine(path, row.line)}: this item is not an object`,
      'Give it keys, such as "title", like the other items.',
    );
  const value = oneLine(JSON.stringify((row.data as RowValues)[String(key)]) ?? '', 60);
  throw new UserError(
    `${fileAndLine(path, row.line)}: this item's "${String(key)}" can't be ${value}`,
    'Give it the kind of value that the format asks for, or leave it out.',
  );
}

export function isObject(value: unknown): value is RowValues {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function anyRowHas({ rows }: Table, ...keys: string[]): boolean {
  return rows.some(({ data }) => isObject(data) && keys.some((key) => key in data));
}

/** Paragraphs, each under its label if it has one. Empty ones are left out. */
export function paragraphs(...parts: (string | [label: string, body: string | string[]])[]): string {
  return parts
    .map((part) => {
      if (typeof part === 'string') return part;
      const [label, body] = part;
      return (
        body.length > 0 &&
        `${label}:\n${typeof body === 'string' ? body : body.map((line) => `- ${line}`).join('\n')}`
      );
    })
    .filter(Boolean)
    .join('\n\n');
}

/** The parts of a `PlanDocument` that all table formats share. `rowOf` gives the row for a new item. */
export function readTable(
  table: Table,
  tasks: RowItem[],
  rowOf: (item: Item, index: number) => RowValues,
  path: string,
): Pick<PlanDocument, 'entries' | 'append' | 'remove'> {
  const idOf = idAssigner(tasks);
  const rows = new Map(tasks.map((task) => [rowEntry(task, idOf(task), path), task.row]));
  return {
    entries: [...rows.keys()],
    append: (items) =>
      table.append(
        items.map((item, index) => rowOf({ ...item, detail: stripControlCodes(item.detail).trim() }, index)),
      ),
    remove: (entries) => table.remove(new Set(entries.flatMap((entry) => rows.get(entry) ?? []))),
  };
}

function rowEntry(task: RowItem, id: string, path: string): PlanEntry {
  const { row, explicitId, fields } = task;
  const title = toSingleLine(task.title) || explicitId;
  if (!title)
    throw new UserError(`${fileAndLine(path, row.line)}: this item has no title`, 'Give it a "title".');
  return {
    id,
    explicitId,
    line: row.line,
    fieldLines: {},
    fields: { title, touches: [], allow: [], ...fields, after: [...new Set(fields.after)] },
    mark: (isDone) => row.set(task.mark(isDone)),
    rewrite: (item) =>
      row.set({
        title: item.title,
        ...(item.detail !== fields.detail && task.withDetail(stripControlCodes(item.detail).trim())),
        ...(item.after.join() !== (fields.after ?? []).join() && task.withDependencies?.(item.after)),
      }),
    writeId: (writtenId) => row.set({ id: writtenId }),
    dropDependencies: (ids) => task.dropDependencies?.(ids) ?? [],
  };
}
