import { firstFree } from '../../base/first-free.js';
import { listOf, plural } from '../../base/text.js';
import { agentLimitingRole, availableAgentFor } from '../agents/availability.js';
import { failureIn, type Unsuccessful } from '../attempts/outcome.js';
import type { Event } from '../events.js';
import { startGate } from '../gates/start.js';
import { isHealthy } from '../green-line/queries.js';
import type { MissionStep } from '../mission/mission.js';
import { openReset } from '../repair/queries.js';
import type { End } from '../run/events.js';
import type { State } from '../state.js';
import type { Trial } from './events.js';
import { recentGaps, roundItem, testItems } from './items.js';
import { gauntletOf, type PieceProgress, progressOfPieces } from './progress.js';
import type { Gauntlet } from './spec.js';
import { recordOf } from './state.js';

/** Each has a checkout of its own. */
export const MAX_TRIALS_AT_ONCE = 8;
const TRIAL_TRIES = 2;

/** Pins every bar, then judges every piece as it is, and from there lets each piece go at its own pace. */
export function decideGauntlet(state: State, now: number): Event[] {
  const gauntlet = gauntletOf(state);
  if (!gauntlet) return [];
  if (state.run.ending) {
    const running = [...state.gauntlet.trials.values()].filter(({ isCancelled }) => !isCancelled);
    return running.map(({ id }) => ({ type: 'trial-cancelled', trial: id }));
  }
  const all = progressOfPieces(state);
  if (all.every(({ rounds, status }) => rounds.length > 0 && status !== 'pinning')) {
    const end = endIfCriticTooSoft(all);
    if (end) return [{ type: 'run-ending', end }];
    const work = all.flatMap((progress) => newWork(state, progress, gauntlet.rounds));
    if (work.length > 0) return work;
  }
  return mustWait(state, gauntlet, now) ? [] : startTrial(state, all);
}

/** For a run at rest. */
export function decideGauntletEnd(state: State): MissionStep {
  if (hasTrialsLeft(state)) return state.run.ending ? undefined : [];
  const all = progressOfPieces(state);
  const named = (status: string): string[] =>
    all.flatMap((one) => (one.status === status ? one.piece.id : []));
  const [won, skipped] = [named('won'), named('skipped')];
  const hasOpenItems = [...state.plan.backlog].some(({ status }) => status !== 'skipped');
  if (hasOpenItems || won.length + skipped.length < all.length || endIfCriticTooSoft(all)) return undefined;

  const { policy, line } = state;
  const { goal } = state.gates;
  if (policy.until !== undefined && goal?.key !== line.key) return startGate(state, 'goal', line, []);
  if (goal?.failure) return undefined;
  const rest = skipped.length > 0 ? `, and a person skipped ${listOf(skipped)}` : '';
  return { achieved: `${won.length} of ${plural(all.length, 'piece')} beat the bar${rest}` };
}

/** Under way, or due as soon as a pause or an outage is over. */
export function hasTrialsLeft(state: State): boolean {
  return state.gauntlet.trials.size > 0 || dueTrials(state, progressOfPieces(state)).length > 0;
}

/** The end of a trial that came to nothing. All pieces share the critics, so one that keeps failing stops the run. */
export function dropTrial(state: State, trial: Trial, outcome: Unsuccessful): Event[] {
  const dropped: Event = { type: 'trial-dropped', trial: trial.id, outcome };
  if (outcome.kind === 'interrupted' || outcome.kind === 'unavailable') return [dropped];
  const isSpent = recordOf(state.gauntlet, trial.piece).failedTrials + 1 >= TRIAL_TRIES;
  if (outcome.kind !== 'unusable' && !isSpent) return [dropped];
  return haltTrial(state, trial, {
    reason: `${trial.piece} could not be judged: ${outcome.reason}`,
    evidence: failureIn(outcome)?.evidence,
  });
}

/** Stops the run for a fault that only a person can mend. */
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

function endIfCriticTooSoft(all: PieceProgress[]): End | undefined {
  const won = all.filter(({ rounds }) => rounds[0]?.verdict === 'won').length;
  if (won * 2 <= all.length) return undefined;
  return {
    state: 'unmet',
    reason: `ours won ${won} of ${plural(all.length, 'piece')} before any building, so the critic is too soft`,
    remedy: 'Choose a higher bar, harder questions or a stronger critic, then run: supervise --new',
  };
}

/** A piece is parked by parking its next round, so `retry`, `answer` and `skip` work on it as on any item. */
function newWork(state: State, progress: PieceProgress, patience: number): Event[] {
  const { status, round, rounds, piece } = progress;
  const tests = status === 'skipped' ? [] : testItems(progress).filter(({ id }) => !state.plan.items.has(id));
  const next = status === 'behind' ? roundItem(progress) : undefined;
  const items = next ? [next, ...tests] : tests;
  if (items.length === 0) return [];
  const added: Event = { type: 'items-added', origin: 'gauntlet', items };
  const last = rounds.at(-1);
  if (!next || !last || round === 0 || round % patience !== 0) return [added];
  const reason = `${piece.id} has lost ${plural(round, 'round')}; the last gap: ${recentGaps(rounds)[0] ?? last.reason}`;
  return [added, { type: 'item-parked', item: next.id, kind: 'attempts', reason }];
}

/** A trial that met a critic's usage limit halfway would have paid the others for nothing. */
function mustWait(state: State, { confirm }: Gauntlet, now: number): boolean {
  if (
    state.run.paused ||
    now < (state.agents.holdOff?.until ?? 0) ||
    agentLimitingRole(state, 'reviewer', now)
  )
    return true;
  const { critics = [], named = {} } = state.policy.casting ?? {};
  return [...critics, ...confirm.flatMap((name) => named[name] ?? [])].some(
    (critic) => availableAgentFor(state, critic, 'critic', now) === undefined,
  );
}

function startTrial(state: State, all: PieceProgress[]): Event[] {
  const { trials, lastTrial } = state.gauntlet;
  const [due] = dueTrials(state, all);
  if (!due || trials.size >= Math.min(state.policy.workers || 1, MAX_TRIALS_AT_ONCE)) return [];
  const seat = firstFree(new Set([...trials.values()].map(({ seat }) => seat)));
  const round = due.status === 'pinning' ? undefined : due.round;
  const trial = { id: lastTrial + 1, piece: due.piece.id, round, commit: state.line.commit, seat };
  return [{ type: 'trial-started', trial }];
}

/** No critic is paid while any bar is in doubt. */
function dueTrials(state: State, all: PieceProgress[]): PieceProgress[] {
  if (!isHealthy(state) || openReset(state) || state.target.relation === 'rewritten') return [];
  const wanted = all.some(({ status }) => status === 'pinning') ? 'pinning' : 'judging';
  const busy = new Set([...state.gauntlet.trials.values()].map(({ piece }) => piece));
  return all.filter(({ status, piece }) => status === wanted && !busy.has(piece.id));
}
