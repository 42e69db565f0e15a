import { UserError } from '../base/user-error.js';
import type { Item } from '../core/plan/item.js';
import type { Position } from './text-file.js';

/** A format may stop reading once it has more entries than this. */
export const MAX_ITEMS = 50_000;

/** What a file says, and how to change it. Readers see clean lines: encodings are handled for them. */
export interface Reading {
  format: string;
  entries: Entry[];
  declaresOrder: boolean;
  /** The format has no ids, so an added item is known by its title. */
  lacksIds?: boolean;
  /** Any notes could be read this way, so the file is only a last resort when looking for the plan. */
  isLoose?: boolean;
  warnings: string[];
  append(items: Item[]): TextEdit[];
  remove(entries: Entry[]): TextEdit[];
}

/** An item as the file states it, and where. Lines count from 0. */
export interface Entry {
  id: string;
  /** The id, if the file spells it out. */
  explicitId?: string;
  fields: Omit<Item, 'id'>;
  line: number;
  /** Where a field is, if not on `line`. */
  fieldLines: { id?: number; after?: number };
  mark(isDone: boolean): TextEdit[];
  rewrite(item: Item): TextEdit[];
  /** Spells out an id that was derived. */
  pin(id: string): TextEdit[];
  /** Drops these ids from its dependencies. */
  forget(ids: Set<string>): TextEdit[];
}

export interface TextEdit {
  from: Position;
  to: Position;
  text: string;
}

/** `file:line`, as editors count lines. */
export function place(path: string, line: number): string {
  return `${path}:${line + 1}`;
}

export function tooManyItems(path: string, line: number): UserError {
  return new UserError(
    `${place(path, line)}: the plan has more than 50,000 items`,
    'Split it, and run one part at a time with --plan.',
  );
}

/** The line of the first match past the limit, or -1. It spots a huge plan without parsing it. */
export function linePastLimit(lines: string[], startOfItem: RegExp): number {
  let seen = 0;
  return lines.findIndex((line) => startOfItem.test(line) && ++seen > MAX_ITEMS);
}
