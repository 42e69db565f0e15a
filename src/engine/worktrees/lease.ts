import type { LogFile } from '../storage/log-file.js';

/** A worker, or one of the places where gates run. */
export interface WorktreeLease {
  label: string;
  path: string;
  /** Picks its block of ports. */
  index: number;
  env: Record<string, string>;
  log: LogFile;
  signal: AbortSignal;
  /** In a loop, the copies and the notes are the agent's own, and stay as it left them. */
  keepsCopies?: boolean;
  onSlotWait?(waitedMs: number): void;
}
