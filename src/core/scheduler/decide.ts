import { agentLimitingRole } from '../agents/availability.js';
import type { Event } from '../events.js';
import { isHealthy } from '../green-line/queries.js';
import { awaitsOrder } from '../plan/queries.js';
import { openReset } from '../repair/queries.js';
import type { State } from '../state.js';
import type { Consult } from './events.js';

/** More would crowd the scheduler's context. The first group can start while the scheduler orders the next. */
const MAX_ORDERED_AT_ONCE = 100;

/** Puts the most urgent question to the scheduler, one at a time. Dispatch never waits for more than its own items. */
export function decideConsult(state: State, now: number): Event[] {
  if (state.run.paused || now < (state.agents.holdOff?.until ?? 0)) return [];
  const question = nextQuestion(state);
  if (!question || agentLimitingRole(state, question.reason === 'review' ? 'reviewer' : 'scheduler', now))
    return [];
  return [{ type: 'consult-started', consult: { ...question, id: state.scheduler.lastConsult + 1 } }];
}

export function nextQuestion(state: State): Omit<Consult, 'id'> | undefined {
  const { policy } = state;
  const { tallies } = state.drift;
  if (
    state.scheduler.consult ||
    state.run.ending ||
    policy.isResetOnly ||
    !isHealthy(state) ||
    openReset(state)
  )
    return undefined;
  if (state.target.relation === 'rewritten') return undefined;

  if (state.missionProgress.round.needsPlan) return { reason: 'goal', items: [] };
  const drift = state.drift.noticed.find(
    ({ status, response }) => status === 'pending' && response === 'regenerate',
  );
  if (drift) return { reason: 'drift', drift: drift.id, items: [] };
  const [split] = state.scheduler.splits.keys();
  if (split !== undefined) return { reason: 'split', items: [split] };

  if (policy.hasScheduler && !state.plan.declaresOrder) {
    const items: string[] = [];
    for (const itemState of state.plan.index.unordered) {
      if (awaitsOrder(state, itemState)) items.push(itemState.item.id);
      if (items.length === MAX_ORDERED_AT_ONCE) break;
    }
    if (items.length > 0) return { reason: 'order', items };
  }
  const every = policy.drift?.review;
  return every !== undefined && tallies.unreviewed.length >= every
    ? { reason: 'review', items: [...tallies.unreviewed] }
    : undefined;
}
