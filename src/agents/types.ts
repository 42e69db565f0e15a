import type { AgentSpec } from '../core/agents/agent-spec.js';
import type { Role } from '../core/agents/roles.js';
import type { Stop } from '../core/attempts/stop-reason.js';
import type { Usage } from '../core/run/usage.js';
import type { Exit, JobLimits, Launcher, Mount } from '../process/types.js';

/** A failure of the agent's CLI or its service, read from the CLI's own error events. */
export interface AgentError {
  kind: 'missing' | 'auth' | 'billing' | 'usage-limit' | 'overloaded' | 'overflow' | 'denied' | 'other';
  /** The cause and, where the user can act, the remedy. */
  message: string;
  /** For a usage limit: when it lifts, in epoch milliseconds. */
  resetsAt?: number;
}

/** All that any agent does, whatever its CLI prints. */
export type AgentEvent =
  | { type: 'text'; text: string }
  /** `subagent` names the one that made the call, if the agent itself didn't. */
  | { type: 'tool-call'; id: string; name: string; input: string; subagent?: string; timeoutMs?: number }
  | { type: 'tool-result'; id: string; output: string; failed: boolean }
  /** The CLI, its sandbox or a rule of the user's refused this call. */
  | { type: 'denial'; tool: string; input: string }
  /** What was spent since the last such event. A cost below zero corrects earlier estimates. */
  | { type: 'usage'; usage: Usage }
  /** The CLI's own id for this conversation, and the model where it names one. An ACP agent names its `program`. */
  | { type: 'session'; id: string; model?: string; program?: string }
  /** The CLI says that its tokens now cost money. `payer` is what they are billed to. */
  | { type: 'metered'; payer: string }
  /** `shouldStop`: the CLI would go on retrying, so it is stopped. */
  | { type: 'limit' | 'error'; error: AgentError; shouldStop?: boolean }
  /** An unknown event or a broken line. */
  | { type: 'skipped'; line: string }
  | { type: 'result'; text: string; answer?: unknown };

export interface AgentRequest {
  launcher: Launcher;
  spec: AgentSpec;
  role: Role;
  label: string;
  cwd: string;
  /** The worktree's top, where `cwd` is a folder inside it. The agent may work in all of it. */
  top?: string;
  prompt: string;
  /** For an ACP agent: open a session, but send no prompt. The result's message then names the agent. */
  connectsOnly?: boolean;
  /** A JSON Schema for the answer. It steers the CLIs that take one; the caller still validates. */
  schema?: object;
  /** A private, existing folder outside the worktree, for the prompt file. */
  scratch: string;
  /** `inheritedEnvironment()` plus the attempt's `SUPERVISE_*` variables. */
  env: Record<string, string>;
  mounts: Mount[];
  /** The user's checkouts, whose settings for the CLI apply in `cwd` too. */
  checkouts?: string[];
  /** `commandMs` and `holdMs` are for its commands, as in `CommandRules`. */
  limits: JobLimits & {
    commandMs: number;
    holdMs?: number;
    afterResultMs: number;
    repeats: number;
    tokens?: number;
    costUsd?: number;
  };
  signal: AbortSignal;
  /** Differs whenever the worktree's content does. Asked only when tool calls start to repeat. */
  fingerprint(): Promise<string>;
  onEvent(event: AgentEvent): void;
  /** Called before the first signal when a limit is passed. */
  onStop(stop: Stop): void;
}

export interface AgentResult {
  exit: Exit;
  /** The final message of a CLI; empty for a command. */
  message: string;
  /** The last JSON object that the agent gave, not yet validated. */
  answer?: unknown;
  /** Read this before `exit`: a CLI that we stopped over a bad key has the exit `aborted`. */
  error?: AgentError;
  /** What the user should know of this agent. Each continues a sentence that starts with its name. */
  warnings?: string[];
}
