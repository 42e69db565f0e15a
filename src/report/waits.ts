import { availableAgentFor, workersAllowed } from '../core/agents/availability.js';
import { nameOfAgentRole, standInFor } from '../core/agents/describe.js';
import type { DownAgent } from '../core/agents/health.js';
import { downAgents } from '../core/agents/health.js';
import { fleetSize } from '../core/hosts/placement.js';
import { HEARTBEAT_MS } from '../core/run/clock.js';
import type { State } from '../core/state.js';
import { formatClock } from './figures.js';
import { describeLackOfWorkers } from './hosts.js';

const MINUTE_MS = 60_000;

/** What the agents' services hold back at `now`, and for how long. */
export function describeWaits(state: State, now: number): string[] {
  const { holdOff } = state.agents;
  const size = fleetSize(state);
  const lack = describeLackOfWorkers(state);
  const workers = workersAllowed(state);
  return [
    ...(holdOff && holdOff.until > now
      ? [`Nothing starts for ${countdown(holdOff.until, now)}: ${holdOff.reason}`]
      : []),
    ...[...state.agents.limited.keys()].flatMap((agent) => describePause(state, agent, now) ?? []),
    ...downAgents(state.agents).map((down) => describeRetry(state, down, now)),
    ...(workers < size ? [`Using ${workers} of ${size} workers after an outage`] : []),
    ...(lack ? [lack] : []),
  ];
}

/** The agent's own words come last, where a narrow screen cuts the line. */
export function describeRetry(state: State, down: DownAgent, now: number): string {
  const { until, probe, reason } = down.outage;
  const standIn = standInFor(state, down);
  const next =
    probe === undefined && until > now ? `next try in ${countdown(until, now)}` : 'one attempt tries it';
  return `Outage: ${nameOfAgentRole(down)} is failing (${standIn === undefined ? next : `${standIn} stands in`}): ${reason}`;
}

export function describePause(state: State, agent: string, now: number): string | undefined {
  const until = state.agents.limited.get(agent)?.until ?? 0;
  if (until <= now) return undefined;
  const standIn = availableAgentFor(state, agent, 'worker', now);
  const pause = `${agent} is at its usage limit for another ${countdown(until, now)}`;
  return standIn === undefined ? pause : `${pause}; ${standIn} stands in`;
}

/**
 * A countdown line for a heartbeat event: every ten minutes, then every minute, then at each heartbeat as the wait
 * runs out.
 */
export function waitReminder(state: State, now: number): string | undefined {
  const ends = [
    state.agents.holdOff,
    ...state.agents.limited.values(),
    ...downAgents(state.agents)
      .filter((down) => standInFor(state, down) === undefined)
      .map(({ outage }) => outage),
  ].map((wait) => (wait?.until ?? 0) - now);
  const leftMs = Math.min(...ends.filter((ms) => ms > 0));
  const periodMs = [10 * MINUTE_MS, MINUTE_MS].find((ms) => ms <= leftMs) ?? HEARTBEAT_MS;
  return Number.isFinite(leftMs) && leftMs % periodMs < HEARTBEAT_MS
    ? describeWaits(state, now).join('. ')
    : undefined;
}

/** Rounded up, so that it never reads 0:00 while it still holds. */
function countdown(until: number, now: number): string {
  return formatClock(until - now + 999);
}
