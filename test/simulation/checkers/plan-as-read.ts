import type { Item } from '../../../src/core/plan/item.js';
import type { Fact } from '../model/world.js';

/** The items that the run has been told of. */
export class PlanAsRead {
  readonly items = new Map<string, Item>();
  private listed: string[] = [];
  private readonly resets = new Map<string, string[]>();

  /** Returns the ids of the items that it adds, changes or removes. */
  note(fact: Fact): string[] {
    switch (fact.type) {
      case 'items-added':
        return this.change(fact.items, []);
      case 'item-withdrawn':
        return this.change([], [fact.item]);
      case 'plan-revised': {
        const { add, replace, remove } = fact.revision;
        const items = [...add, ...replace.map(({ item }) => item)];
        return this.change(
          items,
          remove.map(({ id }) => id),
        );
      }
      case 'plan-read': {
        const gone = this.listed.filter((id) => !fact.ids.includes(id));
        this.listed = fact.ids;
        return this.change(fact.changed, gone);
      }
      case 'reset-requested':
        this.resets.set(
          fact.item,
          fact.reverts.map(({ item }) => item),
        );
        return [fact.item];
      case 'landed': {
        const ids = fact.landing.items.flatMap(({ item }) => this.resets.get(item) ?? []);
        const reverted = ids.flatMap((id) => this.items.get(id) ?? []);
        const reopened = reverted.filter(({ id }) => !isFix(id)).map((item) => ({ ...item, done: false }));
        return this.change(reopened, ids);
      }
      default:
        return [];
    }
  }

  private change(items: Item[], gone: string[]): string[] {
    for (const id of gone) this.items.delete(id);
    for (const item of items) this.items.set(item.id, item);
    return [...gone, ...items.map(({ id }) => id)];
  }
}

/** A fix belongs to the run alone, so nothing is owed once it is dropped or reverted. */
export function isFix(id: string): boolean {
  return id.startsWith('fix-');
}
