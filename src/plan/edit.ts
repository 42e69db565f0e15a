import { toSingleLine } from '../base/text.js';
import type { Item } from '../core/plan/item.js';
import type { PlanEntry, TextEdit } from './format.js';
import { validId } from './ids.js';
import { IndexedPlan } from './indexed-plan.js';
import type { ItemName } from './name-index.js';
import { applyEdits } from './text-edits.js';
import { TickedPlan } from './ticked-plan.js';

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

/** A series of ticks reuses one parse. */
const versionsByBytes = new WeakMap<Uint8Array, TickedPlan>();

/**
 * Edits items, and leaves every other byte alone. Idempotent, and works on a plan whose graph is broken.
 * Parses are cached by array, so neither `bytes` nor the result may be changed in place and then passed back in.
 */
export function editPlan(bytes: Uint8Array, path: string, edits: PlanEdits): Uint8Array {
  const { tick = [], untick = [], remove = [], add = [], replace = [] } = edits;
  if ([untick, remove, add, replace].every((list) => list.length === 0)) return withTicks(bytes, path, tick);

  const original = new IndexedPlan(bytes, path);
  const reopened = original.withEdits(markEdits(original, untick, false));
  // Adding comes before removing, while there are still items to show how the file writes them.
  const grown = withAdded(reopened, add);
  const added = new Map(add.map((item) => [existingEntryFor(grown, item), item]));
  // An item that is both removed and added is replaced in place.
  const again = remove.flatMap((was) => {
    const entry = grown.findOpen(was);
    const item = entry && added.get(entry);
    return item ? { was, item } : [];
  });
  const staying = new Set(again.map(({ was }) => was));
  const indexed = withRemoved(
    withReplaced(grown, [...again, ...replace]),
    remove.filter((name) => !staying.has(name)),
  );
  return applyEdits(indexed.bytes, indexed.plan.file, markEdits(indexed, tick, true));
}

/** A fresh plan in the plan's own syntax. */
export function newPlan(items: readonly Item[], title: string): Uint8Array {
  return editPlan(Buffer.from(`# ${toSingleLine(title) || 'Plan'}\n`), 'plan.md', { add: items });
}

function withTicks(bytes: Uint8Array, path: string, tick: readonly ItemName[]): Uint8Array {
  const before = versionsByBytes.get(bytes) ?? TickedPlan.parse(bytes, path);
  const after = before.withTicks(tick);
  versionsByBytes.set(bytes, before).set(after.bytes, after);
  return after.bytes;
}

function markEdits(indexed: IndexedPlan, names: readonly ItemName[], isDone: boolean): TextEdit[] {
  const entries = new Set(names.flatMap((name) => indexed.find(name) ?? []));
  return [...entries].filter((entry) => entry.fields.done !== isDone).flatMap((entry) => entry.mark(isDone));
}

function existingEntryFor(indexed: IndexedPlan, { id, title }: Item): PlanEntry | undefined {
  const namesakes = indexed.plan.lacksIds
    ? indexed.byTitle.get(toSingleLine(title) || validId(id))
    : undefined;
  return (indexed.byId.get(validId(id)) ?? namesakes)?.[0];
}

function withAdded(indexed: IndexedPlan, items: readonly Item[]): IndexedPlan {
  const missing = new Map<string, Item>();
  for (const item of items) {
    const id = validId(item.id);
    if (!existingEntryFor(indexed, item) && !missing.has(id)) missing.set(id, item);
  }
  if (missing.size === 0) return indexed;
  const isKnown = (id: string): boolean => indexed.byId.has(id) || missing.has(id);
  const edits = indexed.plan.append(
    [...missing].map(([id, item]) => withKnownDependencies(item, id, isKnown)),
  );
  return indexed.withEdits(edits).requireItemCount(indexed.plan.entries.length + missing.size);
}

function withReplaced(indexed: IndexedPlan, replacements: Replacement[]): IndexedPlan {
  const items = new Map(replacements.map(({ was, item }) => [indexed.findOpen(was), item]));
  items.delete(undefined);
  const edits = indexed.plan.entries.flatMap((entry) => {
    const item = items.get(entry);
    return item
      ? entry.rewrite(withKnownDependencies({ ...item, done: false }, entry.id, (id) => indexed.byId.has(id)))
      : [];
  });
  return withIdsKept(indexed.withEdits(edits), indexed.plan.entries);
}

function withRemoved(indexed: IndexedPlan, names: readonly ItemName[]): IndexedPlan {
  const gone = new Set(names.flatMap((name) => indexed.findOpen(name) ?? []));
  if (gone.size === 0) return indexed;
  const ids = new Set([...gone].map(({ id }) => id));
  const kept = indexed.plan.entries.filter((entry) => !gone.has(entry));
  const unlinked = indexed.withEdits(kept.flatMap((entry) => entry.dropDependencies(ids)));
  const leaving = unlinked.plan.entries.filter(({ id }) => ids.has(id));
  const smaller = unlinked.withEdits(unlinked.plan.remove(leaving));
  // Write the ids of remaining items with the same title, or repeating this edit would remove one of them too.
  const titles = new Set([...gone].map(({ fields }) => fields.title));
  return withIdsKept(smaller, kept, (entry) => titles.has(entry.fields.title));
}

/** Writes into the file each derived id that an edit would change. `before` are the same items before the edit. */
function withIdsKept(
  indexed: IndexedPlan,
  before: PlanEntry[],
  isAtRisk?: (entry: PlanEntry) => boolean,
): IndexedPlan {
  const idEdits = indexed.requireItemCount(before.length).plan.entries.flatMap((entry, at) => {
    const id = before[at]?.id ?? entry.id;
    return entry.explicitId === undefined && (id !== entry.id || isAtRisk?.(entry)) ? entry.writeId(id) : [];
  });
  return indexed.withEdits(idEdits);
}

/** Drops dependencies on items that the file lacks, because `readPlan` would refuse the plan. */
function withKnownDependencies(item: Item, id: string, isKnown: (id: string) => boolean): Item {
  const after = item.after.map(validId).filter((other) => other !== id && isKnown(other));
  return { ...item, id, title: toSingleLine(item.title) || id, after };
}
