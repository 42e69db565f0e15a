import { listOf } from '../../base/text.js';
import { describeFailure } from '../attempts/describe-failure.js';
import { claimedPaths, clashingItem, mustRunAlone, unlandedWork } from '../attempts/dispatch.js';
import { awaitingReview } from '../attempts/earlier-work.js';
import { failureIn } from '../attempts/outcome.js';
import { heldEntries } from '../blame/queries.js';
import { lineFailure } from '../green-line/queries.js';
import { overlaps } from '../plan/path-overlap.js';
import { awaitsOrder, currentStage, neededByStage, stageOf, unlandedPrerequisites } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import { itemOf } from '../queue/queries.js';
import { openReset } from '../repair/queries.js';
import type { State } from '../state.js';

export type RunStatus = 'pursuing' | 'paused' | 'achieved' | 'unmet' | 'budget-limited' | 'stopped';

/** A run whose supervisor died never got to record an end. */
export function runStatus(state: State, isAlive: boolean): RunStatus {
  if (state.run.ended) return state.run.ended.state;
  if (!isAlive) return 'stopped';
  return state.run.paused ? 'paused' : 'pursuing';
}

/**
 * Says why items are where they are. Shared facts are computed once, so that explaining every item takes linear time.
 */
export function explainer(state: State): (itemState: ItemState) => string | undefined {
  const unlanded = unlandedWork(state);
  const alone = unlanded.find(mustRunAlone);
  const inFlight = unlanded.filter((itemState) => claimedPaths(itemState).length > 0);
  const isLineRed = lineFailure(state) !== undefined;
  const stage = currentStage(state);
  const needed = neededByStage(state, stage);
  const reset = openReset(state);
  const suspicions = new Map(heldEntries(state).map((entry) => [itemOf(entry), entry.suspicion]));

  return (itemState) => {
    if (itemState.status === 'parked') return itemState.parked?.reason;
    if (itemState.status === 'skipped') return itemState.item.skipped;
    const suspicion = suspicions.get(itemState.item.id);
    if (suspicion)
      return `is being checked by itself${suspicion.foundBy === 'history' ? '' : `: ${suspicion.failure.reason}`}`;
    if (itemState.status !== 'waiting') return undefined;
    if (itemState.next?.kind === 'submit') return 'the work that you submitted waits for its checks';

    const prerequisites = unlandedPrerequisites(state, itemState).map(({ item, status }) =>
      status === 'parked' || status === 'skipped' ? `${item.id} (${status})` : item.id,
    );
    if (prerequisites.length > 0) return `waits for ${listOf(prerequisites)}`;
    if (state.scheduler.splits.has(itemState.item.id)) return 'waits for the scheduler to split it';
    if (awaitsOrder(state, itemState)) return 'waits for the scheduler to order it';
    if ((stageOf(itemState) ?? stage) > stage && !needed.has(itemState))
      return 'waits for the items before it in the plan';
    if (reset && reset !== itemState) return 'waits for the reset';
    if (isLineRed && !itemState.reset && itemState.origin !== 'fix') return 'waits for the gates to pass';
    if (state.outage.current && itemState.origin !== 'fix') return 'waits for the outage to end';
    if (alone) return `waits for ${alone.item.id}, which is redone alone`;
    const clashing = clashingItem(itemState, unlanded);
    if (clashing) return `would clash with ${clashing.item.id}`;
    const rival = inFlight.find((other) => overlaps(claimedPaths(itemState), claimedPaths(other)));
    if (rival) return `touches the same files as ${rival.item.id}`;

    if (awaitingReview(itemState)) return 'its work is finished, and waits for the reviewer';
    const last = itemState.attempts.at(-1);
    const failure = last?.refusal ?? failureIn(last?.outcome);
    return failure ? `attempt ${last?.number}: ${describeFailure(failure)}` : undefined;
  };
}

/** The ref that holds an item's latest work that has not landed. */
export function savedWorkRef(itemState: ItemState): string | undefined {
  return itemState.status === 'landed'
    ? undefined
    : itemState.attempts.findLast(({ work }) => work)?.work?.ref;
}
