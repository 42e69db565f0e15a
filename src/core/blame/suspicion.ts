import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { GateFailure } from '../gates/events.js';
import { testNames } from '../gates/events.js';
import { isGreen } from '../gates/queries.js';
import type { RedVerdict } from '../gates/state.js';
import type { ItemState } from '../plan/state.js';
import type { Candidate, QueueEntry } from '../queue/state.js';
import type { State } from '../state.js';
import type { HeldSuspect } from './events.js';
import { canHaveControl, ownTree, withTests } from './queries.js';
import type { Suspicion } from './state.js';

/** For a candidate of a red chain. */
export function newSuspicion(
  state: State,
  { commit, key, entry, narrowResults }: DeepReadonly<Candidate>,
  { foundBy, tests }: HeldSuspect,
  { failure, durationMs }: RedVerdict,
): Suspicion | undefined {
  const merged = foundBy === 'gate' ? { commit, key, parent: state.line.commit } : undefined;
  const alone = ownTree(state, entry);
  const own = alone?.parent === merged?.parent ? undefined : alone;
  const point = (own && !isGreen(state, own) ? own : merged) ?? own;
  const failsAlone = !merged || tests?.some((test) => narrowResults?.get(test) === 'failed') === true;
  return (
    point && {
      ...unchecked(state, failure),
      foundBy,
      failure: withTests(failure, tests),
      own,
      merged,
      point,
      isNarrow: failure.runner !== undefined && failsAlone && canHaveControl(state),
      durationMs,
    }
  );
}

/** For new work of an item that was refused before: the tests that it failed then are run before it joins a batch. */
export function suspicionOfRepeat(
  state: State,
  entry: DeepReadonly<QueueEntry>,
  { attempts }: ItemState,
): Suspicion | undefined {
  const refusal = attempts.findLast((attempt) => attempt.refusal?.isRed)?.refusal;
  const own = ownTree(state, entry);
  if (!refusal?.only || !own || !canHaveControl(state)) return undefined;
  const { gate: name, runner, tests } = refusal.only;
  const failure = { reason: refusal.reason, name, inSetup: false, runner, tests };
  return {
    ...unchecked(state, failure),
    foundBy: 'history',
    failure,
    own,
    point: own,
    isNarrow: true,
    durationMs: 0,
  };
}

function unchecked(
  state: State,
  failure: GateFailure,
): Pick<Suspicion, 'seenTests' | 'since' | 'reds' | 'surprises' | 'isCleared'> {
  return {
    seenTests: testNames(failure) ?? [],
    since: state.gates.lastId,
    reds: 0,
    surprises: 0,
    isCleared: false,
  };
}
