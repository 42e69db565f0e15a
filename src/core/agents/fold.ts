import { isRefunded, isServiceBusy, type Outcome } from '../attempts/outcome.js';
import type { EventOf } from '../events.js';
import { fleetSize } from '../hosts/placement.js';
import type { Policy } from '../policy.js';
import { backoffMs, recentDeaths } from '../run/backoff.js';
import type { MutableState } from '../state.js';
import { workersAllowed } from './availability.js';
import type { AgentsState } from './state.js';

/** For a CLI that does not say when its limit lifts. Asking again too early costs nothing. */
const DEFAULT_PAUSE_MS = 15 * 60_000;

export function noteUsageLimit(
  state: { agents: Pick<AgentsState, 'limited'>; policy: Policy },
  { agent, resetsAt, at }: EventOf<'agent-limited'>,
): void {
  const last = state.agents.limited.get(agent);
  const liftsAt = resetsAt ?? at + DEFAULT_PAUSE_MS;
  // Workers that meet one limit together pause their agent once.
  if (last && last.until > at) {
    last.until = Math.max(last.until, resetsAt ?? 0);
    return;
  }
  // A reset time that has passed and changed nothing must not become a busy loop.
  const staleResets = liftsAt > at ? 0 : (last?.staleResets ?? 0) + 1;
  const until = Math.max(liftsAt, at + backoffMs(state.policy.limits, staleResets + 1));
  state.agents.limited.set(agent, { until, staleResets });
}

/** An outage halves the workers, and each attempt that the agent's service then answers brings one back. */
export function adjustThrottle(state: MutableState, outcome: Outcome, startedAt: number, at: number): void {
  const { throttle } = state.agents;
  // Ignore attempts that started before the workers were last halved.
  if (throttle && startedAt < throttle.cutAt) return;
  if (isServiceBusy(outcome)) {
    state.agents.throttle = { workers: Math.ceil(workersAllowed(state) / 2) || 1, cutAt: at };
  } else if (throttle && !isRefunded(outcome)) {
    throttle.workers += 1;
    if (throttle.workers >= fleetSize(state)) state.agents.throttle = undefined;
  }
}

export function forgetOutages(state: MutableState): void {
  state.agents.holdOff = undefined;
  state.agents.throttle = undefined;
  state.agents.limited.clear();
  for (const health of state.agents.health.values()) {
    health.outage = undefined;
    health.failures = 0;
  }
}

export function noteFleetHealth(state: MutableState, outcome: Outcome, at: number): void {
  const { limits } = state.policy;
  if (outcome.kind === 'signalled')
    state.agents.signalDeaths = [...recentDeaths(state.agents.signalDeaths, limits, at), at];
  if (!isRefunded(outcome)) state.agents.falseStarts = 0;
  if (outcome.kind === 'setup-failed' && (state.agents.holdOff?.until ?? 0) <= at)
    state.agents.setupFailures += 1;
  else if (!isRefunded(outcome)) state.agents.setupFailures = 0;
  if (outcome.kind !== 'setup-failed' && !isServiceBusy(outcome)) return;

  const holdsUntil = state.agents.holdOff?.until ?? 0;
  // Workers that hit one outage together count as one false start.
  if (holdsUntil <= at) state.agents.falseStarts += 1;
  const { until: liftsAt = 0, jitter = 0 } = outcome.kind === 'unavailable' ? outcome : {};
  const waitMs = Math.round(backoffMs(limits, state.agents.falseStarts) * (1 + jitter / 2));
  const until = Math.max(holdsUntil, liftsAt, at + waitMs);
  state.agents.holdOff = { until, reason: outcome.reason };
}
