import type { AgentSpec } from '../../core/agents/agent-spec.js';

/** The options of `supervise worker`. All other settings come from the run. */
export interface HostOptions {
  address: string;
  repo: string;
  name: string;
  workers: number;
  /** The sizes that differ from the run's. */
  slots: Record<string, number>;
  /** Takes the place of the run's own agent. */
  agent?: AgentSpec;
  /** Holds this machine's versions of the ignored files that worktrees need. */
  copyFrom?: string;
  ports?: number;
  env: Record<string, string>;
  /** The command line that starts this program. */
  self: string[];
  say(text: string): void;
}
