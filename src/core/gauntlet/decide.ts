import { firstFree } from '../../base/first-free.js';
import { listOf, plural } from '../../base/text.js';
import { agentLimitingRole, availableAgentFor } from '../agents/availability.js';
import { healthOf } from '../agents/health.js';
import type { Event } from '../events.js';
import { startGate } from '../gates/start.js';
import { isHealthy } from '../green-line/queries.js';
import type { MissionStep } from '../mission/mission.js';
import { openReset } from '../repair/queries.js';
import type { End } from '../run/events.js';
import type { State } from '../state.js';
import { recentGaps, roundItem, testItems } from './items.js';
import { gauntletOf, type PieceProgress, progressOfPieces } from './progress.js';
import type { Gauntlet } from './spec.js';

/** Each trial needs a checkout of its own, so this bounds the disk space that they use. */
export const MAX_TRIALS_AT_ONCE = 8;

/** Pins every bar, then judges every piece as it is, and then builds and judges each piece independently of the others. */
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
    const work = all.flatMap((progress) => addNextItems(state, progress, gauntlet.rounds));
    if (work.length > 0) return work;
  }
  return isTrialOnHold(state, gauntlet, now) ? [] : startTrial(state, all);
}

/** Called when nothing is running and no item can start. */
export function decideGauntletEnd(state: State): MissionStep {
  if (hasTrialsLeft(state)) return state.run.ending ? undefined : [];
  const all = progressOfPieces(state);
  const idsWith = (status: string): string[] =>
    all.flatMap((progress) => (progress.status === status ? progress.piece.id : []));
  const [won, skipped] = [idsWith('won'), idsWith('skipped')];
  const hasOpenItems = [...state.plan.backlog].some(({ status }) => status !== 'skipped');
  if (hasOpenItems || won.length + skipped.length < all.length || endIfCriticTooSoft(all)) return undefined;

  const { policy, line } = state;
  const { goal } = state.gates;
  if (policy.until !== undefined && goal?.key !== line.key) return startGate(state, 'goal', line, []);
  if (goal?.failure) return undefined;
  const rest = skipped.length > 0 ? `, and a person skipped ${listOf(skipped)}` : '';
  return { achieved: `${won.length} of ${plural(all.length, 'piece')} beat the bar${rest}` };
}

/** Whether a trial is running, or will start as soon as a pause or an outage is over. */
export function hasTrialsLeft(state: State): boolean {
  return state.gauntlet.trials.size > 0 || dueTrials(state, progressOfPieces(state)).length > 0;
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
function addNextItems(state: State, progress: PieceProgress, roundLimit: number): Event[] {
  const { status, round, rounds, piece } = progress;
  const tests = status === 'skipped' ? [] : testItems(progress).filter(({ id }) => !state.plan.items.has(id));
  const next = status === 'behind' ? roundItem(progress) : undefined;
  const items = next ? [next, ...tests] : tests;
  if (items.length === 0) return [];
  const added: Event = { type: 'items-added', origin: 'gauntlet', items };
  const last = rounds.at(-1);
  if (!next || !last || round === 0 || round % roundLimit !== 0) return [added];
  const reason = `${piece.id} has lost ${plural(round, 'round')}; the last gap: ${recentGaps(rounds)[0] ?? last.reason}`;
  return [added, { type: 'item-parked', item: next.id, kind: 'attempts', reason }];
}

/** No trial starts while any critic is down or at its usage limit: the trial would fail halfway, after paying the others. */
function isTrialOnHold(state: State, { confirm }: Gauntlet, now: number): boolean {
  if (
    state.run.paused ||
    now < (state.agents.holdOff?.until ?? 0) ||
    agentLimitingRole(state, 'reviewer', now)
  )
    return true;
  const { critics = [], named = {} } = state.policy.casting ?? {};
  return [...critics, ...confirm.flatMap((name) => named[name] ?? [])].some((critic) => {
    const agent = availableAgentFor(state, critic, 'critic', now);
    // One trial at a time probes a critic that is down.
    return (
      agent === undefined ||
      (state.gauntlet.trials.size > 0 && healthOf(state.agents, { agent, role: 'critic' })?.outage)
    );
  });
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

/** The pieces that need a trial. No round is judged until every bar is pinned, as a bad bar stops the run. */
function dueTrials(state: State, all: PieceProgress[]): PieceProgress[] {
  if (!isHealthy(state) || openReset(state) || state.target.relation === 'rewritten') return [];
  const wanted = all.some(({ status }) => status === 'pinning') ? 'pinning' : 'judging';
  const busy = new Set([...state.gauntlet.trials.values()].map(({ piece }) => piece));
  return all.filter(({ status, piece }) => status === wanted && !busy.has(piece.id));
}
