import { toSingleLine } from '../base/text.js';
import type { Item } from '../core/plan/item.js';
import { Draft, type ItemName } from './draft.js';
import type { Entry, TextEdit } from './format.js';
import { validId } from './ids.js';
import { applyEdits } from './text-edits.js';

export interface PlanEdits {
  tick?: readonly ItemName[];
  untick?: readonly ItemName[];
  /** Open items to take out, along with other items' references to them. */
  remove?: readonly ItemName[];
  add?: readonly Item[];
  /** Open items to rewrite in place. Each keeps the id that it has in the file. */
  replace?: readonly Replacement[];
}

interface Replacement {
  was: ItemName;
  item: Item;
}

/** Most ticks move no byte, so a chain of them shares one parse. */
const ticked = new WeakMap<Uint8Array, Draft>();

/**
 * Edits items, and leaves every other byte alone. Idempotent, and works on a plan whose graph is broken.
 * The result is a new array. Neither it nor `bytes` may be changed in place and then passed back in.
 */
export function editPlan(bytes: Uint8Array, path: string, edits: PlanEdits): Uint8Array {
  const { tick = [], untick = [], remove = [], add = [], replace = [] } = edits;
  if ([untick, remove, add, replace].every((list) => list.length === 0)) return withTicks(bytes, path, tick);

  const original = new Draft(bytes, path);
  const reopened = original.edited(marks(original, untick, false));
  // Adding comes before removing, while there are still items to show how the file writes them.
  const grown = withAdded(reopened, add);
  const added = new Map(add.map((item) => [holderOf(grown, item), item]));
  // To remove an item and add it again is to replace it.
  const again = remove.flatMap((was) => {
    const entry = grown.findOpen(was);
    const item = entry && added.get(entry);
    return item ? { was, item } : [];
  });
  const staying = new Set(again.map(({ was }) => was));
  const draft = withRemoved(
    withReplaced(grown, [...again, ...replace]),
    remove.filter((name) => !staying.has(name)),
  );
  return applyEdits(draft.bytes, draft.plan.file, marks(draft, tick, true)).bytes;
}

/** A fresh plan in the plan's own syntax. */
export function newPlan(items: readonly Item[], title: string): Uint8Array {
  return editPlan(Buffer.from(`# ${toSingleLine(title) || 'Plan'}\n`), 'plan.md', { add: items });
}

function withTicks(bytes: Uint8Array, path: string, tick: readonly ItemName[]): Uint8Array {
  const draft = ticked.get(bytes) ?? new Draft(bytes, path);
  ticked.set(bytes, draft);
  const result = applyEdits(bytes, draft.plan.file, marks(draft, tick, true));
  if (!result.hasMoved) ticked.set(result.bytes, draft);
  return result.bytes;
}

function marks(draft: Draft, names: readonly ItemName[], isDone: boolean): TextEdit[] {
  const entries = new Set(names.flatMap((name) => draft.find(name) ?? []));
  return [...entries].filter((entry) => entry.fields.done !== isDone).flatMap((entry) => entry.mark(isDone));
}

function holderOf(draft: Draft, { id, title }: Item): Entry | undefined {
  const namesakes = draft.plan.lacksIds ? draft.byTitle.get(toSingleLine(title) || validId(id)) : undefined;
  return (draft.byId.get(validId(id)) ?? namesakes)?.[0];
}

function withAdded(draft: Draft, items: readonly Item[]): Draft {
  const missing = new Map<string, Item>();
  for (const item of items) {
    const id = validId(item.id);
    if (!holderOf(draft, item) && !missing.has(id)) missing.set(id, item);
  }
  if (missing.size === 0) return draft;
  const isKnown = (id: string): boolean => draft.byId.has(id) || missing.has(id);
  const edits = draft.plan.append([...missing].map(([id, item]) => writable(item, id, isKnown)));
  return draft.edited(edits).expecting(draft.plan.entries.length + missing.size);
}

function withReplaced(draft: Draft, replacements: Replacement[]): Draft {
  const items = new Map(replacements.map(({ was, item }) => [draft.findOpen(was), item]));
  items.delete(undefined);
  const edits = draft.plan.entries.flatMap((entry) => {
    const item = items.get(entry);
    return item
      ? entry.rewrite(writable({ ...item, done: false }, entry.id, (id) => draft.byId.has(id)))
      : [];
  });
  return withIdsKept(draft.edited(edits), draft.plan.entries);
}

function withRemoved(draft: Draft, names: readonly ItemName[]): Draft {
  const gone = new Set(names.flatMap((name) => draft.findOpen(name) ?? []));
  if (gone.size === 0) return draft;
  const ids = new Set([...gone].map(({ id }) => id));
  const kept = draft.plan.entries.filter((entry) => !gone.has(entry));
  const unlinked = draft.edited(kept.flatMap((entry) => entry.forget(ids)));
  const leaving = unlinked.plan.entries.filter(({ id }) => ids.has(id));
  const smaller = unlinked.edited(unlinked.plan.remove(leaving));
  // A namesake that is left must not pass for the removed item when the edit is made again.
  const titles = new Set([...gone].map(({ fields }) => fields.title));
  return withIdsKept(smaller, kept, (entry) => titles.has(entry.fields.title));
}

/** Spells out the derived ids that an edit has shifted. `before` are the same items before it. */
function withIdsKept(draft: Draft, before: Entry[], isAtRisk?: (entry: Entry) => boolean): Draft {
  const pins = draft.expecting(before.length).plan.entries.flatMap((entry, at) => {
    const id = before[at]?.id ?? entry.id;
    return entry.explicitId === undefined && (id !== entry.id || isAtRisk?.(entry)) ? entry.pin(id) : [];
  });
  return draft.edited(pins);
}

/** A dependency on an item that this version of the file lacks would make it unreadable. */
function writable(item: Item, id: string, isKnown: (id: string) => boolean): Item {
  const after = item.after.map(validId).filter((other) => other !== id && isKnown(other));
  return { ...item, id, title: toSingleLine(item.title) || id, after };
}
