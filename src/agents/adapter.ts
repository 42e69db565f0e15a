import type { Readable } from 'node:stream';
import type { AgentSpec, Prices } from '../core/agents/agent-spec.js';
import type { Stop } from '../core/attempts/stop-reason.js';
import type { Reporting } from '../core/run/reporting.js';
import type { Exit } from '../process/types.js';
import type { AgentEvent, AgentRequest, AgentResult } from './types.js';

export type CliSpec = Extract<AgentSpec, { use: string }>;
export type AcpSpec = Extract<AgentSpec, { acp: string }>;
export type Environment = Record<string, string | undefined>;

export interface Billing {
  /** Each token costs money, as opposed to coming out of a subscription. */
  metered: boolean;
  description: string;
}

/** Where a CLI may find a key. Its own files are looked for only under the folders that these name. */
export interface BillingSources {
  env: Environment;
  args: readonly string[];
  /** The top of the user's checkout. */
  root?: string;
}

/** All that is particular to one agent CLI. */
export interface Adapter {
  executable: string;
  /** The shell line that installs it. */
  install: string;
  /** The arguments that print its version. */
  versionArgs: string[];
  /** The arguments that print its flags. */
  helpArgs: string[];
  /** The long flags that `start` may pass, in any role. A version whose help lacks one is too old. */
  flags: string[];
  testedVersion: string;
  /** The variables that may hold its keys. */
  keyVariables: string[];
  billing(sources: BillingSources): Billing;
  /** Whether it reports a cost of its own, with no `prices`. */
  reportsCost: Reporting['cost'];
  /** The files and folders in which it looks for a project's instructions and settings. */
  projectFiles: string[];
  /** What the user does when it denies its model a call. */
  permit: string;
  /** A command line that runs a command in its own sandbox without a model. Absent where there is no such way. */
  inSandbox?(spec: CliSpec, site: Site, job: SandboxJob): SandboxedCommand | undefined;
  /** For a CLI to which `start` cannot pass the hook that delivers notes: a file for the worktree that adds it. */
  inboxHookFile?(inbox: string): ProjectFile;
  /** The command line that reopens a conversation in any folder. Absent where there is none. */
  reopen?(session: string): string[];
  start(spec: CliSpec, request: AgentRequest): Invocation;
}

export interface ProjectFile {
  path: string;
  text: string;
}

/** Where an agent works, and with what environment. */
export type Site = Pick<AgentRequest, 'cwd' | 'top' | 'env' | 'checkouts'>;

export interface SandboxJob {
  command: string[];
  /** In a worker's sandbox, or else in that of a role which only reads. */
  writes: boolean;
}

export interface SandboxedCommand extends Pick<Invocation, 'command' | 'env' | 'cleanUp'> {
  /** What the user does if the sandbox cannot start. */
  remedy: string;
}

/** One launch of an agent: how to start it, and how to read what it prints. */
export interface Invocation {
  command: string[];
  env: Record<string, string>;
  stopSignal?: NodeJS.Signals;
  reader: OutputReader;
  /** The tools whose calls wait for a command to end. The supervisor times those commands. */
  shellTools?: string[];
  /** What standard input holds instead of the prompt, which then reaches the CLI in another way. */
  input?: string;
  /** Takes the place of standard input. */
  dialogue?: Dialogue;
  maxLineCharacters?: number;
  /** Called once the agent is gone. */
  cleanUp?(): void;
}

/** Our side of a conversation with an agent that reads requests while it runs. The reader gets the agent's side. */
export interface Dialogue {
  readonly input: Readable;
  /** Settles once the agent is no longer needed, or is gone. */
  run(report: (events: AgentEvent[]) => void): Promise<void>;
  /** Asks the agent to stop. `run` settles within seconds, whatever the agent does. */
  cancel(): void;
  /** The agent is gone, and all its output has been read. */
  close(): void;
}

/** Turns what one launch prints into events. */
export interface OutputReader {
  read(line: string, stream: 'stdout' | 'stderr'): AgentEvent[];
  /** What the CLI has put only in its own files. Called about once a second, and after its exit. */
  poll?(): AgentEvent[];
  finish(exit: Exit): Conclusion;
}

export interface OutputReaderOptions {
  writes: boolean;
  prices?: Prices;
}

export interface Conclusion extends Omit<AgentResult, 'exit'> {
  /** A limit of ours that the CLI enforced itself. */
  stop?: Stop;
  /** The agent finished its work, whatever its exit code says. */
  hasRecovered?: boolean;
}
