import { formatDuration, listOf, oneLine, plural } from '../base/text.js';
import { workersAllowed } from '../core/agents/availability.js';
import { nameOfAgentRole } from '../core/agents/describe.js';
import { downAgents, healthKey, healthOf } from '../core/agents/health.js';
import { describeFailure } from '../core/attempts/describe-failure.js';
import type { AttemptKind } from '../core/attempts/events.js';
import { describeFinding } from '../core/attempts/findings.js';
import type { EventOf, Recorded } from '../core/events.js';
import { nameOfWorker } from '../core/hosts/placement.js';
import { countLanded } from '../core/plan/queries.js';
import { whyTargetIsBlocked } from '../core/run/blockers.js';
import { runClock } from '../core/run/clock.js';
import type { State } from '../core/state.js';
import { describeGateEvent } from './describe-gates.js';
import { describeSteering } from './describe-steering.js';
import { formatClock, shortId } from './figures.js';
import { describeGauntlet } from './gauntlet.js';
import { describeGitHub } from './github.js';
import { describeHostEvent } from './hosts.js';
import { describePublishing } from './publishing.js';
import { describePause, describeRetry, waitReminder } from './waits.js';

/** One line of plain progress for an event that `state` already holds, unless the event is only bookkeeping. */
export function progressLine(event: Recorded, state: State): string | undefined {
  const reminder = event.type === 'heartbeat' ? waitReminder(state, runClock(state, event.at)) : undefined;
  const text = reminder === undefined ? describe(event, state) : oneLine(reminder, 400);
  if (text === undefined) return undefined;
  const total = String(state.plan.items.size);
  const landed = String(countLanded(state)).padStart(total.length);
  return `${formatClock(state.run.aliveMs).padStart(5)} [${landed}/${total}] ${text}`;
}

export function describe(event: Recorded, state: State): string | undefined {
  const text = describeRaw(event, state);
  return text === undefined ? undefined : oneLine(text, 400);
}

function describeRaw(event: Recorded, state: State): string | undefined {
  const target = state.target.name;
  switch (event.type) {
    case 'notice':
      return event.level === 'warning' ? `Warning: ${event.text}` : event.text;
    case 'run-paused':
      return `Paused: ${event.reason}`;
    case 'run-resumed':
      return 'Resumed';
    case 'run-ending':
      return event.end.cannotRun ? undefined : `Winding down: ${event.end.reason}`;
    case 'audit-doubted':
      return `${state.attempts.byId.get(event.attempt)?.item}: the audit is unsure of ${listOf(event.findings.map(describeFinding), 1)}`;
    case 'items-added':
      if (event.origin === 'step') return undefined;
      return `Added ${listOf(event.items.map(({ id }) => id))} (${event.origin})`;
    case 'sign-added':
      return `New sign: ${event.sign.text}`;
    case 'item-parked':
      return `${event.item}: parked: ${event.reason}`;
    case 'item-retried':
      return `${event.item}: to be tried again`;
    case 'item-answered':
      return `${event.item}: answered`;
    case 'item-skipped':
      return `${event.item}: skipped`;
    case 'item-withdrawn':
      return `${event.item}: withdrawn, as ${event.reason}`;
    case 'attempt-started':
      return `${event.item}: ${nameOfAttempt(event.kind, state.attempts.byId.get(event.attempt)?.number)} on ${nameOfWorker(event)}`;
    case 'agent-metered':
      return `${event.agent} is now billed by the token, to ${event.payer}. The limits on tokens and cost apply`;
    case 'agent-limited':
      return describePause(state, event.agent, runClock(state, event.at));
    case 'agent-down':
      return describeAgentDown(event, state);
    case 'agent-worked':
      return healthOf(state.agents, { ...event, host: state.attempts.byId.get(event.attempt ?? 0)?.host })
        ?.wasDown
        ? `The outage is over: ${nameOfAgentRole(event)} works again`
        : undefined;
    case 'watchdog-fired':
      return `${state.attempts.byId.get(event.attempt)?.item}: watchdog: ${event.stop.reason}`;
    case 'attempt-ended':
      return `${event.item}: ${describeOutcome(event, state)}`;
    case 'landed': {
      const items = event.landing.items.map(({ item }) => item);
      return items.length > 0 ? `Landed ${listOf(items, 8)}${event.tag ? ` (${event.tag})` : ''}` : undefined;
    }
    case 'target-moved':
      return event.relation === 'rewritten' ? describeTargetBlocker(state) : undefined;
    case 'target-joined':
      return `New commits on ${target} joined the green line (${shortId(event.commit)})${event.reverted ? `. They revert ${listOf(event.reverted)}, which is open again` : ''}`;
    case 'join-conflicted':
      return describeTargetBlocker(state);
    case 'target-held':
      return `${target} waits to follow: ${event.reason}`;
    default:
      return (
        describeGateEvent(event, state) ??
        describeSteering(event, state) ??
        describeGauntlet(event) ??
        describeHostEvent(event, state) ??
        describePublishing(event, state) ??
        describeGitHub(event, state)
      );
  }
}

export function nameOfAttempt(kind: AttemptKind, number: number | undefined): string {
  return {
    work: `attempt ${number}`,
    resolve: 'resolving its conflict',
    check: 'checking your resolution',
    submit: 'checking your work',
    revert: 'reverting',
  }[kind];
}

function describeOutcome({ attempt, outcome, at }: EventOf<'attempt-ended'>, state: State): string {
  switch (outcome.kind) {
    case 'done':
      return 'done, queued to land';
    case 'no-change':
      return 'no change needed, queued to land';
    case 'blocked':
      return outcome.after.length > 0 ? `blocked on ${listOf(outcome.after)}` : outcome.reason;
    case 'question':
      return 'asks a question';
    case 'failed':
      return `attempt ${state.attempts.byId.get(attempt)?.number} failed: ${describeFailure(outcome)}`;
    case 'interrupted':
      return [...new Set([outcome.kind, outcome.reason])].join(': ');
    case 'unavailable': {
      if (outcome.isAgentDown)
        return state.attempts.byId.get(attempt)?.awaitsReview
          ? 'its work waits for the reviewer'
          : 'no attempt is charged, as the agent is at fault';
      if (outcome.isUsageLimit) return `${outcome.reason} No attempt is charged`;
      const wait = formatDuration((state.agents.holdOff?.until ?? at) - at);
      return `${outcome.reason} Trying again in ${wait}, with ${plural(workersAllowed(state), 'worker')}`;
    }
    default:
      return outcome.reason;
  }
}

function describeAgentDown(event: EventOf<'agent-down'>, state: State): string | undefined {
  const down = downAgents(state.agents).find((each) => healthKey(each) === healthKey(event));
  const items = new Set(event.refunds.flatMap((id) => state.attempts.byId.get(id)?.item ?? []));
  const refunds = items.size > 0 ? `Attempts are given back to ${listOf([...items])}. ` : '';
  return down && `${refunds}${describeRetry(state, down, runClock(state, event.at))}`;
}

function describeTargetBlocker(state: State): string | undefined {
  const blocker = whyTargetIsBlocked(state);
  return blocker && `Needs you: ${blocker.reason}`;
}
