import { groupBy } from '../../base/group-by.js';
import type { MutableState } from '../state.js';
import { currentStage, isInPlan, prerequisites, stageOf } from './queries.js';
import type { BacklogIndex, IndexedItem, MutableItemState } from './state.js';

/** Indexes the backlog anew. Needed whenever an item joins it, or loses a prerequisite, or changes its stage. */
export function indexBacklog(state: MutableState): void {
  const backlog = [...state.plan.backlog];
  const byId = new Map<string, IndexedItem>(
    backlog.map((itemState, place) => [itemState.item.id, { itemState, place, holds: 0, dependants: [] }]),
  );
  for (const [id, indexed] of byId) {
    for (const other of prerequisites(indexed.itemState)) {
      const prerequisite = byId.get(other);
      // An optional item holds nothing up while it is skipped, and it may be skipped at any time.
      if (!prerequisite || prerequisite.itemState.item.skipped !== undefined) continue;
      prerequisite.dependants.push(id);
      indexed.holds += 1;
    }
  }
  const stages = byStage(backlog);
  const laterStages = holdUntilNeeded(stages, byId);
  state.plan.index = {
    byId,
    stages,
    laterStages,
    unblocked: backlog.filter(({ item }) => byId.get(item.id)?.holds === 0),
    fixes: new Set(backlog.filter(({ origin }) => origin === 'fix')),
    unordered: new Set(backlog.filter((itemState) => isInPlan(itemState) && !itemState.inferred)),
  };
  releaseStages(state);
}

/** Takes out an item that has landed or is forgotten, and frees those that waited only for it. */
export function leaveBacklog(state: MutableState, itemState: MutableItemState): void {
  const { backlog, index } = state.plan;
  const indexed = index.byId.get(itemState.item.id);
  if (!backlog.delete(itemState) || !indexed) return;
  if (indexed.holds === 0) index.unblocked.splice(positionOf(index, indexed), 1);
  index.byId.delete(itemState.item.id);
  index.fixes.delete(itemState);
  index.unordered.delete(itemState);
  const stage = stageOf(itemState);
  if (stage !== undefined) {
    index.stages.get(stage)?.delete(itemState);
    if (index.stages.get(stage)?.size === 0) index.stages.delete(stage);
  }
  release(index, indexed.dependants);
  releaseStages(state);
}

/** Frees the items whose stage has come. */
export function releaseStages(state: MutableState): void {
  const { index } = state.plan;
  const stage = currentStage(state);
  for (let next = index.laterStages.at(-1); next && next.stage <= stage; next = index.laterStages.at(-1)) {
    index.laterStages.pop();
    release(index, next.ids);
  }
}

function byStage(backlog: MutableItemState[]): BacklogIndex['stages'] {
  return new Map(
    [...groupBy(backlog, stageOf)]
      .flatMap(([stage, items]) => (stage === undefined ? [] : [[stage, new Set(items)] as const]))
      .sort(([a], [b]) => a - b),
  );
}

/** Holds each item that has a stage until the first stage that needs it: its own, or that of a dependant. */
function holdUntilNeeded(
  stages: BacklogIndex['stages'],
  byId: BacklogIndex['byId'],
): BacklogIndex['laterStages'] {
  const seen = new Set<IndexedItem>();
  const held = [...stages].map(([stage, items]) => {
    const ids: string[] = [];
    const needed = new Set([...items].map(({ item }) => item.id));
    for (const id of needed) {
      const indexed = byId.get(id);
      if (!indexed || seen.has(indexed)) continue;
      seen.add(indexed);
      for (const other of prerequisites(indexed.itemState)) needed.add(other);
      if (stageOf(indexed.itemState) === undefined) continue;
      indexed.holds += 1;
      ids.push(id);
    }
    return { stage, ids };
  });
  return held.reverse();
}

function release(index: BacklogIndex, ids: string[]): void {
  for (const id of ids) {
    const indexed = index.byId.get(id);
    if (indexed && --indexed.holds === 0)
      index.unblocked.splice(positionOf(index, indexed), 0, indexed.itemState);
  }
}

/** Where the item is among the unblocked ones, or belongs. */
function positionOf({ unblocked, byId }: BacklogIndex, { place }: IndexedItem): number {
  let [low, high] = [0, unblocked.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((byId.get(unblocked[middle]?.item.id ?? '')?.place ?? 0) < place) low = middle + 1;
    else high = middle;
  }
  return low;
}
