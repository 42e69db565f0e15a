import { formatDuration, listOf, plural } from '../../base/text.js';
import { blameAgent, describeFault, hasFault } from '../agents/blame.js';
import type { Event } from '../events.js';
import { excusedByOutage } from '../outage/refund.js';
import { excuseServiceFailure } from '../outage/services.js';
import { followUpEvents, followUpItems } from '../plan/follow-ups.js';
import { findCycle } from '../plan/graph.js';
import { isInPlan, prerequisites } from '../plan/queries.js';
import { addSign, SELF_KILL_SIGN } from '../plan/signs.js';
import type { ItemState } from '../plan/state.js';
import { parkIfSpent, wantSplit } from '../queue/refuse.js';
import { recentDeaths } from '../run/backoff.js';
import type { End } from '../run/events.js';
import type { State } from '../state.js';
import { describeFailure } from './describe-failure.js';
import type { Outcome } from './outcome.js';
import type { Attempt } from './state.js';

const SETUP_TRIES = 3;

export interface AttemptResult {
  outcome: Outcome;
  slotWaitMs: number;
}

/** The end of an attempt, with all that follows from it. */
export function concludeAttempt(state: State, attempt: Attempt, result: AttemptResult, now: number): Event[] {
  const end = (outcome: Outcome): Event => ({
    type: 'attempt-ended',
    attempt: attempt.id,
    item: attempt.item,
    outcome,
    slotWaitMs: result.slotWaitMs,
  });
  const itemState = state.plan.items.get(attempt.item);
  const blame = blameAgent(state, result.outcome, attempt);
  if (blame.events.length > 0 || itemState?.status !== 'running' || itemState.isWithdrawn)
    return [...blame.events, end(blame.outcome)];

  const { sign, followUps = [] } = attempt.claim?.answer ?? {};
  const isBlocked = result.outcome.kind === 'blocked';
  const proposesWork = isBlocked || result.outcome.kind === 'done' || result.outcome.kind === 'no-change';
  // A blocked worker's follow-ups are its prerequisites. A finished worker's follow-ups depend on its item.
  // A fix item is not in the plan, so no item there may name it.
  const after = isBlocked || !isInPlan(itemState) ? [] : [attempt.item];
  const added = followUpItems(state, proposesWork ? followUps : [], after);
  const outcome =
    result.outcome.kind === 'blocked'
      ? checkBlock(state, itemState, attempt, result.outcome, added.items)
      : excuseInOutage(state, itemState, excuseServiceFailure(state, attempt.item, result.outcome));
  return [
    ...(outcome.kind === 'failed' ? [] : followUpEvents(added, attempt.item)),
    end(outcome),
    ...consequences(state, itemState, outcome, now),
    ...(sign ? addSign(state, { text: sign, reason: `learned on ${attempt.item}` }) : []),
  ];
}

/** A check that fails while the gates fail for everyone tells nothing of the item. Its work is carried over. */
function excuseInOutage(state: State, { origin }: ItemState, outcome: Outcome): Outcome {
  const isExcused =
    outcome.kind === 'failed' && outcome.inCheck && state.outage.failedControl && origin !== 'fix';
  return isExcused ? excusedByOutage(outcome) : outcome;
}

function consequences(state: State, itemState: ItemState, outcome: Outcome, now: number): Event[] {
  const item = itemState.item.id;
  switch (outcome.kind) {
    case 'failed':
      return (
        (outcome.isTooBig && wantSplit(state, itemState, outcome.reason)) ||
        parkIfSpent(state, itemState, hasFault(outcome) ? describeFault(outcome) : describeFailure(outcome))
      );
    case 'conflicted':
      return [{ type: 'item-parked', item, kind: 'conflict', reason: outcome.reason }];
    case 'question':
      return [{ type: 'item-parked', item, kind: 'question', reason: outcome.reason }];
    case 'blocked':
      return outcome.after.length > 0
        ? []
        : [{ type: 'item-parked', item, kind: 'blocked', reason: outcome.reason }];
    case 'signalled':
      return [...addSign(state, SELF_KILL_SIGN), ...onSignalDeath(state, itemState, outcome.reason, now)];
    case 'unusable':
      return halt(state, { reason: outcome.reason });
    case 'setup-failed': {
      const { reason, evidence, remedy = 'Mend `setup` in supervise.yaml, then run: supervise' } = outcome;
      return state.agents.setupFailures + 1 >= SETUP_TRIES ? halt(state, { reason, evidence, remedy }) : [];
    }
    default:
      return [];
  }
}

/** Accepts a worker's claim to be blocked only if waiting could help. */
function checkBlock(
  state: State,
  itemState: ItemState,
  attempt: Attempt,
  claim: Extract<Outcome, { kind: 'blocked' }>,
  added: { id: string }[],
): Outcome {
  const fail = (why: string): Outcome => ({ kind: 'failed', reason: `said that it was blocked, but ${why}` });
  const unknown = claim.after.filter((id) => !state.plan.items.has(id));
  if (unknown.length > 0 && added.length === 0) return fail(`the plan has no item ${listOf(unknown)}`);

  const missing = claim.after.filter((id) => {
    const other = state.plan.items.get(id);
    return other && (other.status !== 'landed' || (other.landed?.at ?? 0) > attempt.startedAt);
  });
  const after = [...missing, ...added.map(({ id }) => id)];
  if (after.length === 0 && claim.after.length > 0) return fail(`${listOf(claim.after)} had already landed`);
  if (after.length > 0 && itemState.origin === 'fix') return fail('every other item waits for this one');
  if (after.length > 0 && itemState.origin === 'shared-fix')
    return fail('the items that fail so wait for this one');

  const cycle = findCycle(
    [...state.plan.backlog].map((other) => ({
      id: other.item.id,
      after: other === itemState ? [...prerequisites(other), ...after] : prerequisites(other),
    })),
  );
  return cycle ? fail(`that would make a cycle: ${cycle.join(' → ')}`) : { ...claim, after };
}

/** A limit per item and one for the fleet: nested restart limits alone would multiply. */
function onSignalDeath(state: State, itemState: ItemState, reason: string, now: number): Event[] {
  const { limits } = state.policy;
  const deaths = (times: readonly number[]): number => recentDeaths(times, limits, now).length + 1;
  const period = formatDuration(limits.signalPeriodMs);
  const events: Event[] = [];
  if (deaths(itemState.signalDeaths) >= limits.signalDeaths) {
    const summary = `${reason}, ${plural(deaths(itemState.signalDeaths), 'time')} in ${period}`;
    events.push({ type: 'item-parked', item: itemState.item.id, kind: 'signals', reason: summary });
  }
  if (
    deaths(state.agents.signalDeaths) >= limits.fleetSignalDeaths &&
    !state.run.paused &&
    !state.run.ending
  ) {
    const summary = `${deaths(state.agents.signalDeaths)} agents were killed by signals in ${period}`;
    const remedy = 'Find what kills them (supervise logs), then run: supervise';
    events.push(
      state.policy.attended
        ? { type: 'run-paused', reason: summary, by: 'breaker' }
        : { type: 'run-ending', end: { state: 'unmet', reason: summary, remedy } },
    );
  }
  return events;
}

function halt(state: State, why: Omit<End, 'state'>): Event[] {
  if (state.run.ending?.state === 'stopped') return [];
  return [{ type: 'run-ending', end: { ...why, state: 'stopped', cannotRun: true } }];
}
