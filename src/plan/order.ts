import { oneLine } from '../base/text.js';
import { chainLengths } from '../core/plan/graph.js';
import type { Item } from '../core/plan/item.js';

/** Numbers stages from 1. Neighbours with the same key share a stage, and an undefined key gets its own. */
export function stagesByKey(keys: unknown[]): number[] {
  let stage = 0;
  return keys.map((key, at) => (key !== undefined && key === keys[at - 1] ? stage : ++stage));
}

/**
 * Moves an item to the stage of its latest dependency, since otherwise each would wait for the other.
 * Warns wherever the plan's order contradicts itself. The items must have no cycle.
 */
export function resolveStageConflicts(
  items: Item[],
  placeOf: (id: string) => string,
): { items: Item[]; warnings: string[] } {
  const open = new Map(items.filter((item) => !item.done).map((item) => [item.id, item]));
  const lengths = chainLengths([...open.values()]);
  const prerequisitesFirst = [...open.values()].sort(
    (a, b) => (lengths.get(b.id) ?? 0) - (lengths.get(a.id) ?? 0),
  );
  const stages = new Map<string, number>();
  for (const { id, after, stage = 0 } of prerequisitesFirst) {
    stages.set(
      id,
      after.reduce((latest, other) => Math.max(latest, stages.get(other) ?? 0), stage),
    );
  }

  const warnings: string[] = [];
  const settled = items.map((item) => {
    const warn = (other: string | undefined, rest: string): void => {
      if (other) warnings.push(`${placeOf(item.id)}: "${item.id}" depends on "${oneLine(other)}", ${rest}`);
    };
    if (item.done) {
      warn(
        item.after.find((id) => open.has(id)),
        'which is open, but is done itself. It stays done.',
      );
      return item;
    }
    if (!item.skipped)
      warn(
        item.after.find((id) => open.get(id)?.skipped),
        'which is not to be worked.',
      );
    const stage = stages.get(item.id);
    if (item.stage === undefined || stage === item.stage) return item;
    warn(
      item.after.find((id) => stages.get(id) === stage),
      'which the plan puts later. The dependency wins.',
    );
    return { ...item, stage };
  });
  return { items: settled, warnings };
}
