import { mkdirSync } from 'node:fs';
import type { Git } from '../../git/git.js';
import { jobIdPrefix, newJobId, ownersVariable } from '../../process/marks.js';
import type { Paths } from '../storage/paths.js';

/** Git for the network. After a crash the next start ends it as a job, instead of waiting for a dead remote. */
export function gitAsJob(git: Git, { jobs }: Paths): Git {
  mkdirSync(jobs, { recursive: true, mode: 0o700 });
  return git.in(git.cwd, { SUPERVISE_OWNERS: ownersVariable(newJobId(jobIdPrefix(jobs)), git.env) });
}
