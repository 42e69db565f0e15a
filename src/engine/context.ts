import type { Auditor } from '../checks/audit/auditor.js';
import type { Settings } from '../config/settings.js';
import type { Policy } from '../core/policy.js';
import type { CommitWriter } from '../git/write-commits.js';
import type { AgentContext } from './agents/context.js';
import type { Recorder } from './journal/recorder.js';
import type { PlanFiles } from './plan/plan-files.js';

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
  /** Of the target's latest commits, as examples for the workers. */
  subjects: string[];
  /** Reads the settings file as it is now, under the run's flags. */
  loadSettings(): Settings;
  /** The policy that `settings` now give. */
  policy(): Policy;
}
