import { groupBy } from '../base/group-by.js';
import type { Item } from '../core/plan/item.js';
import { uniqueIdGenerator } from './ids.js';
import type { Plan } from './read.js';
import { keywords, similarity } from './similarity.js';

/** A doubtful match counts as a new item: doing work twice is better than taking it for done. */
const REWORDED_ABOVE = 0.5;
const SAME_DETAIL_BONUS = 0.25;
/** How many places a reworded item may have moved among changed ones. The limit keeps matching linear in time. */
const MAX_SHIFT = 10;

/** From an item of the new plan to the same item in the previous one. */
type Matches = Map<Item, Item>;

/** The plan's items under the ids that the run knows them by, and the id that each now has in the file. */
export function keepIds(previous: Item[], plan: Plan): { items: Item[]; fileIds: Map<string, string> } {
  const explicitIds = new Set(plan.explicitIds);
  const explicit = plan.items.filter((item) => explicitIds.has(item.id));
  const derived = plan.items.filter((item) => !explicitIds.has(item.id));

  const matches: Matches = new Map();
  matchEqual(matches, previous, explicit, (item) => item.id);
  matchEqual(matches, previous, derived, (item) => `${item.title}\n${item.detail}`);
  matchEqual(matches, previous, [...derived, ...explicit], (item) => item.title);
  for (const [before, now] of unmatchedRuns(matches, previous, plan.items)) {
    matchSimilar(
      matches,
      before,
      now.filter((item) => !explicitIds.has(item.id)),
    );
  }

  const previousIds = new Set(previous.map((item) => item.id));
  const nextId = uniqueIdGenerator([...previousIds, ...plan.items.map((item) => item.id)]);
  const keptIds = new Map(
    plan.items.map((item) => [
      item.id,
      matches.get(item)?.id ?? (previousIds.has(item.id) ? nextId(item.id) : item.id),
    ]),
  );
  const kept = (fileId: string): string => keptIds.get(fileId) ?? fileId;
  return {
    items: plan.items.map((item) => ({ ...item, id: kept(item.id), after: item.after.map(kept) })),
    fileIds: new Map(plan.items.map((item) => [kept(item.id), item.id])),
  };
}

/** Items with the same key are paired in order. */
function matchEqual(matches: Matches, previous: Item[], items: Item[], keyOf: (item: Item) => string): void {
  const claimed = new Set(matches.values());
  const free = groupBy(previous.filter((item) => !claimed.has(item)).reverse(), keyOf);
  for (const item of items) {
    const match = matches.has(item) ? undefined : free.get(keyOf(item))?.pop();
    if (match) matches.set(item, match);
  }
}

/** Pairs of old and new runs of unmatched items: first those after the same matched item, then those before one. */
function* unmatchedRuns(matches: Matches, previous: Item[], items: Item[]): Generator<[Item[], Item[]]> {
  for (const inOrder of [(list: Item[]) => list, (list: Item[]) => list.toReversed()]) {
    const claimed = new Set(matches.values());
    const before = byNeighbour(inOrder(previous), (item) => (claimed.has(item) ? item : undefined));
    const now = byNeighbour(inOrder(items), (item) => matches.get(item));
    for (const [neighbour, stretch] of now) yield [before.get(neighbour) ?? [], stretch];
  }
}

function byNeighbour(
  items: Item[],
  matchOf: (item: Item) => Item | undefined,
): Map<Item | undefined, Item[]> {
  let stretch: Item[] = [];
  const stretches = new Map<Item | undefined, Item[]>([[undefined, stretch]]);
  for (const item of items) {
    const match = matchOf(item);
    if (match) {
      stretch = [];
      stretches.set(match, stretch);
    } else stretch.push(item);
  }
  return stretches;
}

function matchSimilar(matches: Matches, before: Item[], now: Item[]): void {
  const candidates = before.map((old) => ({ old, words: keywords(old.title) }));
  const pairs = now.flatMap((item, at) => {
    const itemWords = keywords(item.title);
    return candidates
      .slice(Math.max(0, at - MAX_SHIFT), at + MAX_SHIFT + 1)
      .map(({ old, words }) => {
        const bonus = item.detail !== '' && item.detail === old.detail ? SAME_DETAIL_BONUS : 0;
        return { item, old, score: similarity(itemWords, words) + bonus };
      })
      .filter(({ score }) => score > REWORDED_ABOVE);
  });
  const claimed = new Set<Item>();
  for (const { item, old } of pairs.sort((a, b) => b.score - a.score)) {
    if (matches.has(item) || claimed.has(old)) continue;
    matches.set(item, old);
    claimed.add(old);
  }
}
