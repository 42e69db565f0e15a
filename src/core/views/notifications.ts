import { oneLine, plural } from '../../base/text.js';
import { nameOfAgentRole } from '../agents/describe.js';
import { healthOf } from '../agents/health.js';
import type { Recorded } from '../events.js';
import { describeOutage } from '../outage/describe.js';
import { countByStatus } from '../plan/queries.js';
import { describePublishError, FAILURES_BEFORE_ALERT, whyPushIsBlocked } from '../publish/queries.js';
import { whyTargetIsBlocked } from '../run/blockers.js';
import type { State } from '../state.js';
import { runStatus } from './explain.js';

/** One thing that the user who is not watching should hear of. */
export interface Alert {
  kind: 'parked' | 'target' | 'remote' | 'paused' | 'outage' | 'drift' | 'ended';
  text: string;
  item?: string;
}

export interface Notification {
  /** A headline, then a line for each alert. */
  text: string;
  variables: Record<string, string>;
}

const MAX_ALERTS = 10;
const MAX_LINE_CHARACTERS = 400;

/** For an event that `state` already holds. */
export function alertFor(event: Recorded, state: State): Alert | undefined {
  switch (event.type) {
    case 'item-parked': {
      const itemState = state.plan.items.get(event.item);
      if (itemState?.status !== 'parked') return undefined;
      const verb = event.kind === 'question' ? 'asks' : event.kind === 'held' ? 'is held' : 'is parked';
      const text = `${event.item} (${oneLine(itemState.item.title, 80)}) ${verb}: ${event.reason}`;
      return { kind: 'parked', text, item: event.item };
    }
    case 'target-moved':
    case 'target-held':
    case 'join-conflicted': {
      const blocker = whyTargetIsBlocked(state);
      return blocker && { kind: 'target', text: blocker.reason };
    }
    case 'remote-seen':
    case 'remote-conflicted':
    case 'pr-seen': {
      const blocker = whyPushIsBlocked(state);
      return blocker && { kind: 'remote', text: blocker.reason };
    }
    case 'sync-ended':
    case 'pr-update-ended': {
      const { lastError } = state.remote[event.type === 'sync-ended' ? 'sync' : 'update'];
      return lastError?.failures === FAILURES_BEFORE_ALERT
        ? { kind: 'remote', text: describePublishError(state, lastError).reason }
        : undefined;
    }
    case 'run-paused':
      return state.run.paused?.by === 'breaker'
        ? { kind: 'paused', text: `The fleet is paused: ${event.reason}` }
        : undefined;
    case 'outage-started':
      return {
        kind: 'outage',
        text: `Outage: ${describeOutage(state)?.reason}. The fleet waits, and tries again.`,
      };
    case 'agent-down': {
      const health = healthOf(state.agents, event);
      // An agent that keeps coming and going is reported once, until it finishes a launch.
      return health?.outage?.isNew && health.failures === 1
        ? { kind: 'outage', text: `Outage: ${nameOfAgentRole(event)} is failing: ${event.reason}` }
        : undefined;
    }
    case 'drift-noticed': {
      const { status, reason } = event.drift;
      return status === 'asking' || status === 'reported'
        ? { kind: 'drift', text: `Drift: ${reason}` }
        : undefined;
    }
    case 'run-ended':
      return { kind: 'ended', text: `The run ended, ${event.end.state}: ${event.end.reason}` };
    default:
      return undefined;
  }
}

/** One message for a burst of alerts. What concerns the whole run comes first, so it is never cut. */
export function notificationOf(alerts: Alert[], state: State, project: string): Notification {
  const hasEnded = alerts.some(({ kind }) => kind === 'ended');
  const status = runStatus(state, !hasEnded);
  const progress = `${countByStatus(state).landed} of ${plural(state.plan.items.size, 'item')} landed`;
  const headline = `supervise in ${oneLine(project, 80)}: ${hasEnded ? status : 'needs you'}, ${progress}`;
  const shown = alerts
    .toSorted((a, b) => Number(a.kind === 'parked') - Number(b.kind === 'parked'))
    .slice(0, MAX_ALERTS);
  const text = [
    headline,
    ...shown.map((alert) => `- ${oneLine(alert.text, MAX_LINE_CHARACTERS)}`),
    ...(alerts.length > shown.length ? [`- and ${alerts.length - shown.length} more`] : []),
    ...(state.remote.pullRequest ? [oneLine(state.remote.pullRequest.url)] : []),
    'Next: supervise report',
  ].join('\n');
  return {
    text,
    variables: {
      SUPERVISE_EVENT: hasEnded ? 'ended' : 'needs-you',
      SUPERVISE_STATE: status,
      SUPERVISE_TITLE: headline,
      SUPERVISE_MESSAGE: text,
      SUPERVISE_ITEMS: shown.flatMap(({ item }) => (item === undefined ? [] : oneLine(item))).join('\n'),
    },
  };
}

/**
 * Slack reads mentions and links only between angle brackets. Services that copy its webhook also obey
 * a bare `@channel`, which a zero-width space undoes.
 */
export function slackText(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@(?=(?:all|channel|everyone|here)\b)/gi, '@\u200b');
}
