import assert from 'node:assert/strict';
import {
  awaitsOrder,
  countByStatus,
  countLanded,
  currentStage,
  isInPlan,
  stageOf,
  unlandedPrerequisites,
} from '../../../src/core/plan/queries.js';
import type { ItemState } from '../../../src/core/plan/state.js';
import type { State } from '../../../src/core/state.js';

/** Throws unless what the state keeps to save scans agrees with a scan of every item. */
export function assertIndexMatchesScan(state: State): void {
  const { index, items, ticks } = state.plan;
  const backlog = [...state.plan.backlog];
  const open = backlog.filter(({ status }) => status !== 'skipped');
  const stage = Math.min(...open.flatMap((itemState) => stageOf(itemState) ?? []));
  assert.equal(currentStage(state), stage, 'the current stage');
  assert.equal(countLanded(state), countByStatus(state).landed, 'the count of landed items');

  const needed = new Set(open.filter((itemState) => stageOf(itemState) === stage));
  for (const itemState of needed)
    for (const other of unlandedPrerequisites(state, itemState)) needed.add(other);
  const couldStart = (itemState: ItemState): boolean =>
    ((stageOf(itemState) ?? stage) <= stage || needed.has(itemState)) &&
    unlandedPrerequisites(state, itemState).length === 0;
  const assertHolds = (name: string, kept: Iterable<ItemState>, test: (one: ItemState) => boolean): void => {
    const ids = (list: ItemState[]): string =>
      list
        .filter(test)
        .map(({ item }) => item.id)
        .join();
    assert.equal(ids([...kept]), ids(backlog), name);
  };
  assertHolds('the unblocked items', index.unblocked, couldStart);
  assertHolds('the fixes', index.fixes, ({ origin }) => origin === 'fix');
  assertHolds('the unordered items', index.unordered, (itemState) => awaitsOrder(state, itemState));

  const landed = [...items.values()].filter((itemState) => itemState.landed && isInPlan(itemState));
  const ticked = new Set(ticks);
  assert(ticked.size === landed.length && landed.every(({ item }) => ticked.has(item)), 'the ticks');
}
