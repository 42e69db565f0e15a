import type { AgentResult } from './types.js';

/** One running agent, however it is driven. */
export interface AgentSession {
  /** Settles once the agent and all that it started are gone. */
  readonly result: Promise<AgentResult>;
  /**
   * Adds a user's message to the agent's conversation, and resolves with whether it was delivered. A busy agent
   * takes the message after its current tool call, so this settles at the latest with `result`. It resolves
   * with false for an agent that takes no messages, or that has already given its result.
   */
  send(text: string): Promise<boolean>;
  /** Stops the agent. `result` then has the exit `aborted`, unless the agent had already ended. */
  cancel(): void;
}
