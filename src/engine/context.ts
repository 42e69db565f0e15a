import type { Auditor } from '../checks/audit/auditor.js';
import type { Settings } from '../config/settings.js';
import type { Availability } from '../core/agents/availability.js';
import type { Policy } from '../core/policy.js';
import type { Repository } from '../git/repository.js';
import type { CommitWriter } from '../git/write-commits.js';
import type { Launcher } from '../process/types.js';
import type { Recorder } from './journal/recorder.js';
import type { PlanFiles } from './plan/plan-files.js';
import type { Paths } from './storage/paths.js';

/** All that it takes to run an agent in a worktree, with or without a run. */
export interface AgentContext {
  repository: Repository;
  settings: Settings;
  paths: Paths;
  /** What agents and checks inherit. */
  env: Record<string, string>;
  launcher: Launcher;
  /** There is no state outside a run. */
  recorder: Pick<Recorder, 'record' | 'warn'> & { readonly state?: Availability };
  planFiles: Pick<PlanFiles, 'checkout'>;
  /** Untracked files that every worktree gets a copy of, and no commit holds. */
  copies: Set<string>;
  /** From `secretValues`. The launcher and the recorder redact them. */
  secrets: string[];
  /** The last thing that each running attempt did. Too fleeting for the journal. */
  activity: Map<number, string>;
}

/** All that it takes to see an attempt through its checks. */
export interface AttemptContext extends AgentContext {
  recorder: AgentContext['recorder'] & Pick<Recorder, 'inform'>;
  auditor: Auditor;
}

/** What the parts of a live run share. */
export interface RunContext extends AttemptContext {
  recorder: Recorder;
  planFiles: PlanFiles;
  writer: CommitWriter;
  /** Reads the settings file as it is now, under the run's flags. */
  loadSettings(): Settings;
  /** The rules that `settings` now stand for. */
  policy(): Policy;
}
