import type { Flags } from '../../config/settings.js';
import type { Mission } from '../../core/mission/events.js';
import type { Usage } from '../../core/run/usage.js';

export interface RunFlags extends Omit<Flags, 'noGates'> {
  /** False with --no-gates. */
  gates?: boolean;
  json?: boolean;
  plain?: boolean;
  detach?: boolean;
  dryRun?: boolean;
  new?: boolean;
  fixBaseline?: boolean;
  mission?: Mission;
  /** What it cost to make the plan for this run, which counts against its budget. */
  planningUsage?: Usage;
}
