import type { EventOf } from '../events.js';
import type { End, GateFlags, KeptFlags, LimitFlags, PausedBy, PublishFlags } from './events.js';
import { NO_USAGE, type Usage } from './usage.js';

export interface RunState {
  id: string;
  /** The project's, from the repository's top, which is `.`. */
  folder: string;
  /** The commit at which the green line started. */
  base: string;
  startedAt: number;
  gateFlags?: GateFlags;
  limitFlags?: LimitFlags;
  publishFlags?: PublishFlags;
  keptFlags?: KeptFlags;
  /** The next command starts a new run. */
  isAbandoned?: boolean;
  /** Time alive up to `lastEventAt`. */
  aliveMs: number;
  lastEventAt: number;
  /** How far the machine's clock has been set back. Every time in the state is ahead of that clock by this much. */
  setBackMs: number;
  paused?: { reason: string; by: PausedBy };
  /** Set while the run winds down. */
  ending?: End;
  ended?: End;
  usage: Usage;
  usageByRole: Map<string, Usage>;
  /** The first agent that turned out to be metered during the run. */
  metered?: { agent: string; payer: string; usageBefore: Usage };
}

export function newRunState({ run, folder = '.', base, at }: EventOf<'run-started'>): RunState {
  return {
    id: run,
    folder,
    base,
    startedAt: at,
    aliveMs: 0,
    lastEventAt: at,
    setBackMs: 0,
    usage: NO_USAGE,
    usageByRole: new Map(),
  };
}
