import { didYouMean } from '../base/did-you-mean.js';
import { oneLine, plural } from '../base/text.js';
import { NoPlanError, UserError } from '../base/user-error.js';
import { findCycle } from '../core/plan/graph.js';
import type { Item } from '../core/plan/item.js';
import { slug } from '../core/plan/item.js';
import { fileAndLine, type PlanEntry } from './format.js';
import { isValidId, validId } from './ids.js';
import { resolveStageConflicts } from './order.js';
import { parsePlan } from './parse.js';
import { splitTag } from './tag.js';

export interface Plan {
  format: string;
  items: Item[];
  /** The ids that are written in the file. The others are derived from titles. */
  explicitIds: string[];
  /** Whether the file says what depends on what. */
  declaresOrder: boolean;
  warnings: string[];
}

const MAX_CYCLE_IDS_SHOWN = 12;
const MAX_WARNINGS = 50;

/** Reads and checks a plan. `name` is its path, for messages, and may end in a tag. */
export function readPlan(bytes: Uint8Array, name: string): Plan {
  const { format, entries, declaresOrder, warnings } = parsePlan(bytes, name);
  const { path } = splitTag(name);
  if (entries.length === 0) {
    throw new NoPlanError(
      [`${fileAndLine(path, 0)}: the plan has no items`, ...limitWarnings(warnings)].join('\n'),
      'Write each item as a top-level box: "- [ ] Parse expressions".',
    );
  }
  const byId = indexById(entries, path);
  const items = entries.map((entry) => ({
    id: entry.id,
    ...entry.fields,
    after: afterOf(entry, byId, path),
  }));
  refuseCycle(items, byId, path);
  const explicitIds = entries.flatMap((entry) => entry.explicitId ?? []);
  const settled = resolveStageConflicts(items, (id) => fileAndLine(path, byId.get(id)?.line ?? 0));
  return {
    format,
    items: settled.items,
    explicitIds,
    declaresOrder,
    warnings: limitWarnings([...warnings, ...settled.warnings]),
  };
}

function limitWarnings(warnings: string[]): string[] {
  const more = warnings.length - MAX_WARNINGS;
  return more > 0
    ? [...warnings.slice(0, MAX_WARNINGS), `${plural(more, 'more warning')} left out.`]
    : warnings;
}

function indexById(entries: PlanEntry[], path: string): Map<string, PlanEntry> {
  const byId = new Map<string, PlanEntry>();
  for (const entry of entries) {
    if (!isValidId(entry.id)) {
      throw new UserError(
        `${fileAndLine(path, lineOf(entry, 'id'))}: the id "${oneLine(entry.id)}" holds a space, a comma, a backtick or a control character`,
        `Use one word, such as "${validId(entry.id)}".`,
      );
    }
    const first = byId.get(entry.id);
    if (first) {
      throw new UserError(
        `${fileAndLine(path, lineOf(entry, 'id'))}: the id "${entry.id}" is already used at ${fileAndLine(path, lineOf(first, 'id'))}`,
        'Give each item an id of its own.',
      );
    }
    byId.set(entry.id, entry);
  }
  return byId;
}

function afterOf(entry: PlanEntry, byId: Map<string, PlanEntry>, path: string): string[] {
  const after = entry.fields.after.filter((id) => byId.has(id) || id.toLowerCase() !== 'none');
  const unknown = after.find((id) => !byId.has(id));
  if (unknown === undefined) return after;
  const others = [...byId.keys()].filter((id) => id !== entry.id);
  throw new UserError(
    `${fileAndLine(path, lineOf(entry, 'after'))}: "${entry.id}" comes after "${oneLine(unknown)}", but no item has that id`,
    `${didYouMean(others.includes(slug(unknown)) ? slug(unknown) : unknown, others)}Correct it, or give the item that you mean that id.`,
  );
}

function refuseCycle(items: Item[], byId: Map<string, PlanEntry>, path: string): void {
  const cycle = findCycle(items) ?? [];
  const first = byId.get(cycle[0] ?? '');
  if (!first) return;
  const shown = cycle.length > MAX_CYCLE_IDS_SHOWN ? [...cycle.slice(0, MAX_CYCLE_IDS_SHOWN), '…'] : cycle;
  throw new UserError(
    `${fileAndLine(path, lineOf(first, 'after'))}: the items form a cycle: ${[...shown, first.id].join(' after ')}`,
    'Remove one of these dependencies.',
  );
}

function lineOf(entry: PlanEntry, field: 'id' | 'after'): number {
  return entry.fieldLines[field] ?? entry.line;
}
