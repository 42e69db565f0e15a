import { listOf } from '../../base/text.js';
import { footprint, unlandedWork } from '../attempts/dispatch.js';
import { lineFailure } from '../green-line/queries.js';
import { overlaps } from '../plan/path-overlap.js';
import { awaited, awaitsOrder, currentStage, neededByStage, stageOf } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import { openReset } from '../repair/queries.js';
import type { State } from '../state.js';

export type RunState = 'pursuing' | 'paused' | 'achieved' | 'unmet' | 'budget-limited' | 'stopped';

/** A run whose supervisor died never got to record an end. */
export function runState(state: State, isAlive: boolean): RunState {
  if (state.ended) return state.ended.state;
  if (!isAlive) return 'stopped';
  return state.paused ? 'paused' : 'pursuing';
}

/** Says why items are where they are. It holds what they share, so that asking about all of them stays linear. */
export function explainer(state: State): (known: ItemState) => string | undefined {
  const inFlight = unlandedWork(state).filter((known) => footprint(known).length > 0);
  const isLineRed = lineFailure(state) !== undefined;
  const stage = currentStage(state);
  const needed = neededByStage(state, stage);
  const reset = openReset(state);

  return (known) => {
    if (known.status === 'parked') return known.parked?.reason;
    if (known.status === 'skipped') return known.item.skipped;
    if (known.status !== 'waiting') return undefined;

    const prerequisites = awaited(state, known).map(({ item, status }) =>
      status === 'parked' || status === 'skipped' ? `${item.id} (${status})` : item.id,
    );
    if (prerequisites.length > 0) return `waits for ${listOf(prerequisites)}`;
    if (state.splits.has(known.item.id)) return 'waits for the scheduler to split it';
    if (awaitsOrder(state, known)) return 'waits for the scheduler to order it';
    if ((stageOf(known) ?? stage) > stage && !needed.has(known))
      return 'waits for the items before it in the plan';
    if (reset && reset !== known) return 'waits for the reset';
    if (isLineRed && !known.reset && known.origin !== 'fix') return 'waits for the gates to pass';
    const rival = inFlight.find((other) => overlaps(footprint(known), footprint(other)));
    if (rival) return `touches the same files as ${rival.item.id}`;

    const last = known.attempts.at(-1);
    const setback = last?.refusal ?? last?.outcome;
    return setback && 'reason' in setback ? `attempt ${last?.number}: ${setback.reason}` : undefined;
  };
}

/** The ref that holds an item's latest work that has not landed. */
export function savedWork(known: ItemState): string | undefined {
  return known.status === 'landed' ? undefined : known.attempts.findLast(({ work }) => work)?.work?.ref;
}
