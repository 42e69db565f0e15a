import { listOf, plural } from '../base/text.js';
import { driftRemedy } from '../core/drift/advice.js';
import type { Recorded } from '../core/events.js';
import { revisionSummary } from '../core/plan/revision.js';
import type { Consult } from '../core/scheduler/events.js';
import type { State } from '../core/state.js';
import { shortId } from './figures.js';

/** A line for what the user, the scheduler and the drift rules do. */
export function describeSteering(event: Recorded, state: State): string | undefined {
  switch (event.type) {
    case 'consult-started':
      return describeConsult(event.consult);
    case 'consult-ended':
      return event.outcome?.kind === 'unavailable' && !event.outcome.isAgentDown
        ? event.outcome.reason
        : undefined;
    case 'item-told':
      return `${event.item}: your note: ${event.text}`;
    case 'work-submitted':
      return `${event.item}: you submitted your work`;
    case 'work-accepted':
      return `${event.item}: you accepted its work`;
    case 'work-rejected':
      return `${event.item}: you sent its work back: ${event.text}`;
    case 'round-started':
      return `Round ${event.round}`;
    case 'goal-judged':
      return event.failure && `The goal is not met: ${event.failure.reason}`;
    case 'split-wanted':
      return `${event.item}: to be split: ${event.reason}`;
    case 'plan-revised':
      return event.split === undefined
        ? `Regenerated the plan: ${revisionSummary(event.revision)}`
        : event.subject;
    case 'drift-noticed': {
      const { drift } = event;
      const advice = driftRemedy(drift)?.remedy;
      const limit = state.policy.hasScheduler ? 'limits.replans is spent' : 'the scheduler is off';
      const why = drift.status === 'reported' ? `. It is left to you, as ${limit}` : '';
      return `Drift: ${drift.reason}${why}${advice ? `. ${advice}` : ''}`;
    }
    case 'drift-settled':
      // A handled drift needs no line here, since the response's own event prints one.
      if (event.status === 'handled') return undefined;
      return event.status === 'reported' ? `Drift: ${event.note}` : `You ${event.note} the response to drift`;
    case 'items-held':
      return `${listOf(event.items)}: held until ${event.fix} lands, with attempts given back`;
    case 'search-started':
      return `Looking for the commit that broke ${shortId(event.bad)}`;
    case 'reset-requested':
      return `Reset: reverting ${listOf(
        event.reverts.map(({ item }) => item),
        8,
      )}`;
    default:
      return undefined;
  }
}

export function describeConsult({ reason, items }: Consult): string {
  return {
    order: `The scheduler orders ${plural(items.length, 'item')}`,
    split: `The scheduler splits ${items[0]}`,
    drift: 'The scheduler regenerates the plan',
    goal: 'The scheduler plans the round',
    judge: 'The reviewer judges the goal',
    review: `The reviewer compares ${plural(items.length, 'landing')} with the specs`,
  }[reason];
}
