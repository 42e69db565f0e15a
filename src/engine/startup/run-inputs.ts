import type { Mission } from '../../core/mission/events.js';
import type { PublishFlags } from '../../core/run/events.js';
import type { MutableState } from '../../core/state.js';
import type { Plan } from '../../plan/read.js';
import type { JournalContents } from '../journal/journal.js';
import type { PlanFiles } from '../plan/plan-files.js';
import type { Project } from './project.js';

/** All that a run starts from. Finding it out changes nothing. */
export interface RunInputs extends Project {
  journal: JournalContents;
  /** The run to carry on with, if there is one. */
  resumed: MutableState | undefined;
  target: { name: string; commit: string | null };
  mission: Mission | undefined;
  planFiles: PlanFiles;
  plan: Plan;
  publishFlags: PublishFlags;
  pullRequestBranch?: PullRequestBranch;
}

/** The branch that a pull request comes from. */
export interface PullRequestBranch {
  name: string;
  /** Where it is, or is to be made. */
  commit: string;
  base: string;
  /** The last commit that it shares with the base. */
  fork: string;
  /** What a new run must do to the branch first. */
  pendingStep?: 'create' | 'merge-base-branch';
}
