import { adjustThrottle, noteFleetHealth, noteUsageLimit } from '../agents/fold.js';
import { noteAgentWorked, noteAttemptEnd, noteProbe } from '../agents/fold-health.js';
import { suspicionOfRepeat } from '../blame/suspicion.js';
import { noteFailure } from '../drift/tallies.js';
import type { Event } from '../events.js';
import { noteFailedCheck } from '../outage/refund.js';
import { noteServiceFailure } from '../outage/services.js';
import { rankBacklog, withdraw } from '../plan/fold.js';
import type { MutableItemState } from '../plan/state.js';
import { removeEntries } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import { backoffMs, recentDeaths } from '../run/backoff.js';
import { addUsage, NO_USAGE } from '../run/usage.js';
import type { MutableState } from '../state.js';
import { awaitingReview } from './earlier-work.js';
import { judgeClaim } from './judge.js';
import { isRefunded, type Outcome } from './outcome.js';
import type { Attempt } from './state.js';

export const attemptReducers = {
  'attempt-started': (state, { attempt: id, item, kind, host, worker, base, at }) => {
    state.attempts.lastId = id;
    const itemState = state.plan.items.get(item);
    if (!itemState) return;
    const attempt: Attempt = {
      id,
      item,
      kind,
      number:
        ((itemState.origin === 'step' ? state.missionProgress.lastStep : itemState.attempts.at(-1))?.number ??
          0) + (kind === 'work' || kind === 'submit' ? 1 : 0),
      host,
      worker,
      base,
      phase: 'setup',
      startedAt: at,
      slotWaitMs: 0,
      usage: NO_USAGE,
    };
    if (itemState.origin === 'step' && kind === 'work')
      state.missionProgress.lastStep = { number: attempt.number, startedAt: at };
    noteProbe(state, attempt);
    state.attempts.byId.set(id, attempt);
    state.attempts.running.set(id, attempt);
    state.attempts.counted += 1;
    itemState.attempts.push(attempt);
    itemState.status = 'running';
    if (kind === 'work' || kind === 'revert') itemState.conflict = undefined;
  },

  'agent-started': noteProgress,
  'agent-identified': noteProgress,
  'agent-limited': noteUsageLimit,
  'watchdog-fired': noteProgress,
  'agent-finished': noteProgress,
  'work-saved': (state, event) => {
    noteProgress(state, event);
    const fault = state.attempts.running.get(event.attempt)?.claim?.fault;
    if (fault && event.work) noteAgentWorked(state, { ...fault, attempt: event.attempt, isFinished: true });
  },
  'audit-doubted': noteProgress,

  'work-lost': (state, { attempt: id }) => {
    const attempt = state.attempts.byId.get(id);
    const itemState = attempt && state.plan.items.get(attempt.item);
    if (!attempt || !itemState) return;
    if (itemState.conflict?.commit === attempt.work?.commit) {
      itemState.conflict = undefined;
      if (itemState.next?.kind === 'resolve') itemState.next = undefined;
    }
    Object.assign(attempt, { work: undefined, claim: undefined });
    const queued = removeEntries(state, (entry) => entry.kind === 'item' && entry.attempt.id === id);
    if (queued.length > 0) itemState.status = 'waiting';
  },

  'attempt-cancelled': (state, { attempt, reason, charged }) =>
    update(state, attempt, { cancelled: { reason, charged } }),

  'agent-metered': (state, { agent, payer }) => {
    state.run.metered ??= { agent, payer, usageBefore: state.run.usage };
  },

  'usage-reported': (state, { attempt: id, role, usage }) => {
    state.run.usage = addUsage(state.run.usage, usage);
    state.run.usageByRole.set(role, addUsage(state.run.usageByRole.get(role) ?? NO_USAGE, usage));
    const attempt = id === undefined ? undefined : state.attempts.byId.get(id);
    if (attempt) attempt.usage = addUsage(attempt.usage, usage);
  },

  'attempt-ended': (state, { attempt: id, outcome, slotWaitMs, at }) => {
    const attempt = state.attempts.running.get(id);
    if (!attempt) return;
    update(state, id, {
      outcome,
      slotWaitMs,
      endedAt: at,
      awaitsReview: awaitsReview(state, attempt, outcome),
    });
    noteAttemptEnd(state, attempt, at);
    state.attempts.running.delete(id);
    if (isRefunded(outcome)) state.attempts.counted -= 1;
    noteFleetHealth(state, outcome, at);
    noteServiceFailure(state, attempt.item, outcome);
    adjustThrottle(state, outcome, attempt.startedAt, at);

    const itemState = state.plan.items.get(attempt.item);
    if (itemState?.isWithdrawn) withdraw(state, itemState);
    // If the user has skipped or ticked the item meanwhile, that status stays.
    else if (itemState?.status === 'running') updateItem(state, itemState, attempt, outcome, at);
  },
} satisfies Partial<Reducers>;

/** What a progress event changes in its attempt. Remote hosts track their attempts with this too. */
export function progressOf(event: Event): Partial<Attempt> {
  switch (event.type) {
    case 'agent-started':
      return { phase: 'agent', worktree: event.worktree };
    case 'agent-identified':
      return { agent: event.agent };
    case 'watchdog-fired':
      return { stop: event.stop };
    case 'agent-finished':
      return { phase: 'checks', claim: event.claim };
    case 'work-saved':
      return {
        work: event.work,
        summary: event.summary,
        wording: event.wording,
        findings: event.findings,
        ...(event.isPartial && { claim: undefined }),
      };
    case 'audit-doubted':
      return { doubts: event.findings };
    default:
      return {};
  }
}

/** A stop for a broken agent also cuts short the checks of other attempts, and so may any stop those of a second try. */
function awaitsReview(state: MutableState, attempt: Attempt, outcome: Outcome): boolean | undefined {
  if (attempt.kind !== 'work' || !attempt.claim || attempt.summary === undefined) return undefined;
  if (judgeClaim(attempt.claim, attempt.work !== undefined).kind === 'failed') return undefined;
  if (outcome.kind === 'unavailable' || outcome.kind === 'unusable') return true;
  if (outcome.kind !== 'interrupted' || !state.run.ending) return undefined;
  const itemState = state.plan.items.get(attempt.item);
  return state.run.ending.cannotRun || (itemState && awaitingReview(itemState) !== undefined);
}

function noteProgress(state: MutableState, event: Event & { attempt: number }): void {
  update(state, event.attempt, progressOf(event));
}

function update(state: MutableState, id: number, fields: Partial<Attempt>): void {
  const attempt = state.attempts.running.get(id);
  if (attempt) Object.assign(attempt, fields);
}

function updateItem(
  state: MutableState,
  itemState: MutableItemState,
  attempt: Attempt,
  outcome: Outcome,
  at: number,
): void {
  const { limits } = state.policy;
  itemState.status = 'waiting';
  if (!isRefunded(outcome) && outcome.kind !== 'signalled') itemState.next = undefined;
  switch (outcome.kind) {
    case 'done':
    case 'no-change': {
      const isAlone = itemState.attempts.some(
        ({ refusal }) => refusal?.isRed && !refusal.tests && !refusal.isClash,
      );
      itemState.status = 'queued';
      const entry = { id: `attempt-${attempt.id}`, kind: 'item', attempt, isAlone } as const;
      state.queue.waiting.push({ ...entry, suspicion: suspicionOfRepeat(state, entry, itemState) });
      break;
    }
    case 'failed':
      itemState.failures += 1;
      noteFailure(state, attempt, outcome);
      if (outcome.inCheck && attempt.kind === 'work' && itemState.origin !== 'fix')
        noteFailedCheck(state, attempt);
      break;
    case 'conflicted':
      itemState.conflict = { commit: outcome.theirs, ours: outcome.ours, files: outcome.files, summary: '' };
      if (itemState.reset) itemState.reset.remaining = outcome.remaining;
      break;
    case 'blocked':
      itemState.blockedOn.push(...outcome.after);
      // Drop the item's stage: it may now wait for an item of a later stage, which would otherwise wait for it in turn.
      itemState.inferred = { ...itemState.inferred, stage: undefined };
      rankBacklog(state);
      break;
    case 'signalled':
      itemState.signalDeaths = [...recentDeaths(itemState.signalDeaths, limits, at), at];
      itemState.notBefore = at + backoffMs(limits, itemState.signalDeaths.length);
      break;
  }
}
