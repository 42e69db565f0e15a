import type { Readable } from 'node:stream';
import type { Stop } from '../core/attempts/stop-reason.js';
import type { JobLimits } from './limit-checks.js';

export type { JobLimits };

export interface LauncherOptions {
  /** A private folder outside the repository, the same for every run on it: shims, slots and job records. */
  directory: string;
  isolation: 'auto' | 'off';
  /** How many commands may hold each kind of slot at once. */
  slots: Record<string, number>;
  /** Shell lines that take a slot when a job runs them, by slot, beside the known ones. */
  heavy: Record<string, string[]>;
  /** A command caught on a job's PATH is ended after holding a slot this long. */
  slotHoldMs: number;
  /** How long the first waiting command lets gates take a slot ahead of it. Default: 30 s. */
  slotPatienceMs?: number;
  /** Between asking a job to stop and killing it. */
  graceMs: number;
  /** The command line that `supervise` on a job's PATH stands for. */
  self: string[];
}

export interface Launcher {
  /** `namespace`: bubblewrap. `session`: a process session and PATH guards alone, and why. */
  readonly isolation: { level: 'namespace' } | { level: 'session'; why: string };
  /** Settles once the job and all that it started are gone. */
  run(job: Job): Promise<Exit>;
  /** Who holds and who awaits each kind of slot. */
  slots(): SlotUse[];
  /** Changes the kinds that it names, for waiters too. Holders beyond a smaller size finish undisturbed. */
  resizeSlots(slots: Record<string, number>): void;
}

export interface Job {
  /** Names the job to people, as a slot's holder: "worker 3", "gate 12". */
  label: string;
  command: string[];
  cwd: string;
  /** The whole environment. The launcher adds its own variables, and puts its shims first on the PATH. */
  env: Record<string, string>;
  /** Standard input: a file, or a stream, which keeps it open until the stream ends. Default: empty. */
  input?: { file: string } | { stream: Readable };
  /** Held for the whole job, with a gate's priority. Time spent waiting counts against no limit. */
  slot?: string;
  /** In a namespace: bound in order, so a later path overrides an earlier one. Missing paths are skipped. */
  mounts: Mount[];
  limits: JobLimits;
  /** For an agent, which goes on when one of its commands is ended. */
  commands?: CommandRules;
  /** It runs a line of the owner's and no agent's code, so it may give the commands that are theirs alone. */
  actsForOwner?: boolean;
  /** The first, gentle signal. Default: SIGTERM. */
  stopSignal?: NodeJS.Signals;
  /** Stops the job. */
  signal: AbortSignal;
  onOutput(chunk: Buffer, stream: 'stdout' | 'stderr'): void;
  /** Called at each of the watchdog's samples. Return true for progress that the output doesn't show. */
  poll?(): boolean;
  /** Called before the first signal when a limit is passed, so that the reason is on record. */
  onStop?(stop: Stop): void;
}

/** How long the commands of an agent may run. Waiting for a slot is never counted. */
export interface CommandRules {
  /** For a call with no time-out of its own. */
  defaultMs: number;
  /** For any call. */
  maxMs: number;
  /** For the holder of a slot, where that is less than the launcher's `slotHoldMs`. */
  holdMs?: number;
  /** The shell calls that the agent is waiting for, oldest first. */
  openCalls(): OpenCall[];
  /** Called before the call's command is signalled. `reason` reads "timed out after 5m". */
  onEnd(call: OpenCall, reason: string): void;
}

export interface OpenCall {
  id: string;
  timeoutMs?: number;
}

export interface Mount {
  path: string;
  writable: boolean;
  /** The folder that is shown at `path`, if not the one that is there. */
  source?: string;
}

export type Ending =
  | { how: 'exited'; code: number }
  /** By a signal that we did not send, to the job or to its expendable parent. */
  | { how: 'signalled'; signal: string }
  | { how: 'stopped'; stop: Stop }
  | { how: 'aborted' };

export type Exit = Ending & { slotWaitMs: number };

export interface SlotUse {
  name: string;
  size: number;
  holders: { label: string; command: string }[];
  waiters: { label: string; command: string }[];
}
