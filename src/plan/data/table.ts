import { z } from 'zod';
import { oneLine, stripControlCodes, toSingleLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Item } from '../../core/plan/item.js';
import { type Entry, place, type Reading, type TextEdit } from '../format.js';
import { namer } from '../ids.js';

export type Values = Record<string, unknown>;

/** A list of objects in a JSON or YAML file, which is changed by splicing its text. */
export interface Table {
  rows: Row[];
  append(rows: Values[]): TextEdit[];
  remove(rows: Set<Row>): TextEdit[];
}

export interface Row {
  line: number;
  data: unknown;
  /** Changes or adds keys. One whose value is undefined is left alone. */
  set(values: Values): TextEdit[];
}

export interface JsonRow extends Row {
  /** Takes members out of the list under `key`. */
  drop(key: string, isGone: (member: unknown) => boolean): TextEdit[];
}

export interface JsonTable extends Table {
  rows: JsonRow[];
}

/** What a format makes of a row. */
export interface Task {
  row: Row;
  explicitId?: string;
  title: string;
  fields: Pick<Item, 'detail' | 'done'> & Partial<Pick<Item, 'after' | 'stage' | 'skipped'>>;
  mark(isDone: boolean): Values;
  /** The keys that hold this detail in place of the present one. */
  describe(detail: string): Values;
  link?(after: readonly string[]): Values;
  forget?(ids: Set<string>): TextEdit[];
}

export const text = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => String(value ?? '').trim());
export const texts = z
  .union([z.array(text), text.transform((one) => [one])])
  .optional()
  .transform((all = []) => all.filter(Boolean));
export const flag = z
  .union([z.boolean(), z.stringbool(), z.literal([0, 1])])
  .nullish()
  .transform(Boolean);

/** The row's data, or a refusal that names its line and key. */
export function checked<Schema extends z.ZodType>(schema: Schema, row: Row, path: string): z.output<Schema> {
  const result = schema.safeParse(row.data);
  if (result.success) return result.data;
  const key = result.error.issues[0]?.path[0];
  if (key === undefined)
    throw new UserError(
      `${place(path, row.line)}: this item is not an object`,
      'Give it keys, such as "title", like the other items.',
    );
  const value = oneLine(JSON.stringify((row.data as Values)[String(key)]) ?? '', 60);
  throw new UserError(
    `${place(path, row.line)}: this item's "${String(key)}" can't be ${value}`,
    'Give it the kind of value that the format asks for, or leave it out.',
  );
}

export function isObject(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function someHave({ rows }: Table, ...keys: string[]): boolean {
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

/** The parts of a reading that all tables share. `rowOf` gives the row for a new item. */
export function readTable(
  table: Table,
  tasks: Task[],
  rowOf: (item: Item, index: number) => Values,
  path: string,
): Pick<Reading, 'entries' | 'append' | 'remove'> {
  const idOf = namer(tasks);
  const rows = new Map(tasks.map((task) => [entryOf(task, idOf(task), path), task.row]));
  return {
    entries: [...rows.keys()],
    append: (items) =>
      table.append(
        items.map((item, index) => rowOf({ ...item, detail: stripControlCodes(item.detail).trim() }, index)),
      ),
    remove: (entries) => table.remove(new Set(entries.flatMap((entry) => rows.get(entry) ?? []))),
  };
}

function entryOf(task: Task, id: string, path: string): Entry {
  const { row, explicitId, fields } = task;
  const title = toSingleLine(task.title) || explicitId;
  if (!title) throw new UserError(`${place(path, row.line)}: this item has no title`, 'Give it a "title".');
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
        ...(item.detail !== fields.detail && task.describe(stripControlCodes(item.detail).trim())),
        ...(item.after.join() !== (fields.after ?? []).join() && task.link?.(item.after)),
      }),
    pin: (pinned) => row.set({ id: pinned }),
    forget: (ids) => task.forget?.(ids) ?? [],
  };
}
