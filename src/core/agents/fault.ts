import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

/** A launch in which an agent failed rather than answered. Whether the item or the agent is to blame is still open. */
export const agentFaultSchema = z.object({
  agent: identifier,
  role: identifier,
  /** The agent that it stood in for, if any. */
  standsInFor: identifier.optional(),
  /**
   * `account`: a refused login, no credit or no CLI. `error`: any other error that the CLI reported.
   * `exit`: it exited non-zero or fell silent. `no-result`: a worker exited 0 with no answer.
   */
  kind: z.enum(['account', 'error', 'exit', 'no-result']),
  /** The CLI's error, or else the last lines that the agent printed. */
  output: freeText,
  hasUsedTools: z.boolean(),
});
export type AgentFault = Stored<typeof agentFaultSchema>;
