import type { AgentResult } from './types.js';

/** One running agent, however it is driven. */
export interface AgentSession {
  /** Settles once the agent and all that it started are gone. */
  readonly result: Promise<AgentResult>;
  /**
   * Sends a worker a note, which it gets after its current or next tool call. Resolves, once the agent is gone, with
   * whether it was delivered.
   */
  send(text: string): Promise<boolean>;
  /** Stops the agent. `result` then has the exit `aborted`, unless the agent had already ended. */
  cancel(): void;
}
