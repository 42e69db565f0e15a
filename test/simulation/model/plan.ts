import type { Item } from '../../../src/core/plan/item.js';
import type { PlanChange } from '../../../src/core/plan/state.js';

/** The plan with the fleet's changes made in it. As in a real file, making one twice does no harm. */
export function amended(plan: Item[], changes: Iterable<PlanChange>): Item[] {
  let items = plan;
  for (const { untick, add, replace, remove } of changes) {
    const names = (list: { id: string }[], { id }: Item) => list.some((other) => other.id === id);
    items = items.map((item) => (names(untick, item) ? { ...item, done: false } : item));
    items = [...items, ...add.filter((item) => !names(items, item))];
    items = items.map((item) => {
      const rewritten = item.done ? undefined : replace.find(({ was }) => was.id === item.id)?.item;
      // A stage comes of the item's place in the file, and a skip of its mark.
      return rewritten ? { ...rewritten, done: false, stage: item.stage, skipped: item.skipped } : item;
    });
    items = items.filter((item) => item.done || !names(remove, item));
    const ids = new Set(items.map(({ id }) => id));
    items = items.map((item) => ({ ...item, after: item.after.filter((id) => ids.has(id)) }));
  }
  return items;
}
