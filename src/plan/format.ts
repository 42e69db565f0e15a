import { UserError } from '../base/user-error.js';
import type { Item } from '../core/plan/item.js';
import type { Position } from './text-file.js';

/** A format may stop reading once it has more entries than this. */
export const MAX_ITEMS = 50_000;

/** A plan's items, and the edits that change the file. Each format builds one from already decoded lines. */
export interface PlanDocument {
  format: string;
  entries: PlanEntry[];
  declaresOrder: boolean;
  /** The format has no ids, so an added item is known by its title. */
  lacksIds?: boolean;
  /** `sure` if unset. */
  certainty?: Certainty;
  warnings: string[];
  append(items: Item[]): TextEdit[];
  remove(entries: PlanEntry[]): TextEdit[];
}

/** How clearly a file is meant as a plan. Ordinary notes parse as `weak` ones. `findPlan` takes the clearest. */
export type Certainty = 'sure' | 'likely' | 'weak';

/** An item as the file states it, with its location. Lines count from 0. */
export interface PlanEntry {
  id: string;
  /** The id, if it is written in the file. */
  explicitId?: string;
  fields: Omit<Item, 'id'>;
  line: number;
  /** Where a field is, if not on `line`. */
  fieldLines: { id?: number; after?: number };
  mark(isDone: boolean): TextEdit[];
  rewrite(item: Item): TextEdit[];
  /** Writes a derived id into the file, so that later edits cannot change it. */
  writeId(id: string): TextEdit[];
  /** Removes these ids from the item's dependencies. */
  dropDependencies(ids: Set<string>): TextEdit[];
}

export interface TextEdit {
  from: Position;
  to: Position;
  text: string;
}

/** `file:line`, as editors count lines. */
export function fileAndLine(path: string, line: number): string {
  return `${path}:${line + 1}`;
}

export function tooManyItems(path: string, line: number): UserError {
  return new UserError(
    `${fileAndLine(path, line)}: the plan has more than 50,000 items`,
    'Split it, and run one part at a time with --plan.',
  );
}

/** The line of the first match past `MAX_ITEMS`, or -1. This finds a huge plan without parsing it. */
export function linePastLimit(lines: string[], startOfItem: RegExp): number {
  let seen = 0;
  return lines.findIndex((line) => startOfItem.test(line) && ++seen > MAX_ITEMS);
}
