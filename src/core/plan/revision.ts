import { listOf, oneLine } from '../../base/text.js';
import type { Event } from '../events.js';
import type { Revision } from '../scheduler/events.js';
import type { State } from '../state.js';
import type { Item } from './item.js';

export type PlanRead = Extract<Event, { type: 'plan-read' }>;

export function diffItems(before: readonly Item[], after: readonly Item[]): Revision {
  const earlier = new Map(before.map((item) => [item.id, item]));
  const kept = new Set(after.map(({ id }) => id));
  return {
    add: after.filter(({ id }) => !earlier.has(id)),
    replace: after.flatMap((item) => {
      const was = earlier.get(item.id);
      return was && !hasSameText(was, item) ? { was: { id: was.id, title: was.title }, item } : [];
    }),
    remove: before.filter(({ id }) => !kept.has(id)).map(({ id, title }) => ({ id, title })),
  };
}

/** What a reading of the plan changes, less the run's own changes that come back with it. */
export function editByUser({ plan }: State, { ids, changed }: PlanRead): Revision {
  const listed = [...plan.items.values()]
    .filter(({ isListed, landed }) => isListed && !landed)
    .map(({ item }) => item);
  const kept = new Set(ids);
  return {
    add: changed.filter(({ id }) => !plan.items.has(id)),
    replace: diffItems(listed, changed).replace,
    remove: listed.filter(({ id }) => !kept.has(id) && !plan.items.get(id)?.isWithdrawn),
  };
}

/** One line for each item that a revision adds, rewrites or removes. */
export function revisionLines({ add, replace, remove }: Revision): string[] {
  const line = (mark: string, { id, title }: Pick<Item, 'id' | 'title'>): string =>
    `${mark} ${id}: ${oneLine(title, 100)}`;
  return [
    ...remove.map((item) => line('-', item)),
    ...replace.map(({ item }) => line('~', item)),
    ...add.map((item) => line('+', item)),
  ];
}

/** A revision in one line. Empty if it changes nothing. */
export function revisionSummary({ add, replace, remove }: Revision): string {
  const groups = { added: add, rewrote: replace.map(({ item }) => item), removed: remove };
  return Object.entries(groups)
    .filter(([, items]) => items.length > 0)
    .map(
      ([verb, items]) =>
        `${verb} ${listOf(
          items.map(({ id }) => id),
          8,
        )}`,
    )
    .join('; ');
}

export function isEmptyRevision({ add, replace, remove }: Revision): boolean {
  return add.length + replace.length + remove.length === 0;
}

export function hasSameText(a: Item, b: Item | undefined): boolean {
  const essence = ({ title, detail, after, touches, verify, allow }: Item): string =>
    JSON.stringify([title, detail, after.toSorted(), touches, verify, allow]);
  return b !== undefined && essence(a) === essence(b);
}

/** A field that is undefined is absent after a trip through the journal. */
function isSameItem(a: Item, b: Item): boolean {
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]) as Set<keyof Item>;
  return [...keys].every((key) => isSameValue(a[key], b[key]));
}

/** The event that brings the run in step with the plan's items, if they differ. */
export function planReadEvents({ plan }: State, items: readonly Item[], declaresOrder: boolean): PlanRead[] {
  const changed = items.filter((item) => {
    const before = plan.items.get(item.id);
    return !before || !isSameItem(before.item, before.landed ? { ...item, done: before.item.done } : item);
  });
  const ids = items.map(({ id }) => id);
  const listed = [...plan.items.values()].filter(({ isListed }) => isListed).map(({ item }) => item.id);
  const isInStep = changed.length === 0 && isSameValue(ids, listed) && declaresOrder === plan.declaresOrder;
  return isInStep ? [] : [{ type: 'plan-read', ids, changed, declaresOrder }];
}

function isSameValue(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
