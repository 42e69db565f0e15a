import type { AgentHealth } from './health.js';

/** Whether agents can work now: outages, usage limits and crashes. */
export interface AgentsState {
  /** Nothing is dispatched before `until`. */
  holdOff?: { until: number; reason: string };
  /** Set from an outage until all the workers are back. `cutAt` is when they were last halved. */
  throttle?: { workers: number; cutAt: number };
  /** The agents that met a usage limit, by name. Each is paused before its `until`. */
  limited: Map<string, { until: number; staleResets: number }>;
  /** By `healthKey`. */
  health: Map<string, AgentHealth>;
  /** The agents that have worked on this machine in this run, in any role. */
  worked: Set<string>;
  /** Attempts in a row that never got going. */
  falseStarts: number;
  setupFailures: number;
  /** When agents were recently killed by signals that the supervisor did not send. */
  signalDeaths: number[];
}

export function newAgentsState(): AgentsState {
  return {
    limited: new Map(),
    health: new Map(),
    worked: new Set(),
    falseStarts: 0,
    setupFailures: 0,
    signalDeaths: [],
  };
}
