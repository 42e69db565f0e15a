import type { Flags } from '../../config/flags.js';
import { LIMITS_WITH_FLAGS } from '../../config/limit-table.js';
import type { Mission } from '../../core/mission/events.js';
import type { LimitFlags } from '../../core/run/events.js';
import type { Usage } from '../../core/run/usage.js';

export interface RunFlags extends Omit<Flags, 'noGates' | 'limits'> {
  /** False with --no-gates. */
  gates?: boolean;
  json?: boolean;
  plain?: boolean;
  detach?: boolean;
  dryRun?: boolean;
  new?: boolean;
  fixBaseline?: boolean;
  forgetFlags?: boolean;
  /** Those of these flags that come from the unfinished run, for the banner. */
  remembered?: string;
  /** The unfinished run's, where the command was typed in another. */
  folder?: string;
  mission?: Mission;
  /** What it cost to make the plan for this run, which counts against its budget. */
  planningUsage?: Usage;
}

/** Commander names each limit's option as the settings do. */
export function limitFlagsAmong(flags: RunFlags): LimitFlags {
  const isLimit = (name: string): boolean => LIMITS_WITH_FLAGS.some(({ setting }) => setting === name);
  return Object.fromEntries(Object.entries(flags).filter(([name]) => isLimit(name)));
}
