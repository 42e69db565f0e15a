import { mkdirSync } from 'node:fs';
import type { Git } from '../../git/git.js';
import { jobIdPrefix, newJobId, ownersVariable } from '../../process/marks.js';
import type { Paths } from '../storage/paths.js';

/** Git, marked as a job, so that after a crash the next start ends it instead of waiting for a remote that hangs. */
export function gitAsJob(git: Git, { jobs }: Paths): Git {
  mkdirSync(jobs, { recursive: true, mode: 0o700 });
  return git.in(git.cwd, { SUPERVISE_OWNERS: ownersVariable(newJobId(jobIdPrefix(jobs)), git.env) });
}
