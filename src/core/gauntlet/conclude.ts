import type { Result } from '../../base/result.js';
import { blameAgent } from '../agents/blame.js';
import { failureIn, type Unsuccessful } from '../attempts/outcome.js';
import type { Event } from '../events.js';
import type { End } from '../run/events.js';
import type { State } from '../state.js';
import type { Judgement, Trial } from './events.js';
import { pieceRecord } from './state.js';

const TRIAL_TRIES = 2;

/** The end of a trial that judged a round, or failed to. */
export function concludeRound(
  state: State,
  trial: Trial,
  judgement: Result<Judgement, Unsuccessful>,
): Event[] {
  const { id, piece, round = 0 } = trial;
  return judgement.ok
    ? [{ type: 'piece-judged', trial: id, piece, round, judgement: judgement.value }]
    : dropTrial(state, trial, judgement.error);
}

/** The end of a cancelled trial. Its commands were killed, so their results say nothing about the piece. */
export function interruptTrial(state: State, trial: Trial): Event[] {
  return dropTrial(state, trial, { kind: 'interrupted', reason: 'the run is ending' });
}

/** The end of a trial with no result. All pieces share the critics, so a trial that keeps failing stops the run. */
export function dropTrial(state: State, trial: Trial, given: Unsuccessful): Event[] {
  const { outcome, events } = blameAgent(state, given);
  const dropped: Event = { type: 'trial-dropped', trial: trial.id, outcome };
  if (outcome.kind === 'interrupted' || outcome.kind === 'unavailable') return [...events, dropped];
  const isLastTry = pieceRecord(state.gauntlet, trial.piece).failedTrials + 1 >= TRIAL_TRIES;
  if (outcome.kind !== 'unusable' && !isLastTry) return [dropped];
  return haltTrial(state, trial, {
    reason: `${trial.piece} could not be judged: ${outcome.reason}`,
    evidence: failureIn(outcome)?.evidence,
  });
}

/** Stops the run for a fault that only the user can fix. */
export function haltTrial(state: State, trial: Trial, why: Omit<End, 'state'>): Event[] {
  const dropped: Event = {
    type: 'trial-dropped',
    trial: trial.id,
    outcome: { kind: 'unusable', reason: why.reason },
  };
  return state.run.ending
    ? [dropped]
    : [dropped, { type: 'run-ending', end: { ...why, state: 'stopped', cannotRun: true } }];
}
