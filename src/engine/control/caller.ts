// Tells the owner's commands from those of the fleet's own jobs. This guards against an agent that finds the commands
// or the MCP tools and uses them, and not against one that sets out to hide where it runs.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import { isInJobOf, ownLineage } from '../../process/enclosing-jobs.js';
import { readIfPresent } from '../storage/files.js';
import type { Paths } from '../storage/paths.js';
import type { Request } from './socket.js';

export const ASK_THE_OWNER = 'Ask the owner, by ending with the outcome "question".';

/** The commands that decide for the owner, or put words into a prompt as theirs. */
const OWNERS_ACTS: Partial<Record<Request['name'], string>> = {
  accept: 'accept work',
  reject: 'reject work',
  take: 'take work',
  submit: 'submit work',
  answer: 'answer a question',
  tell: "send a note in the owner's name",
  sign: "add a sign in the owner's name",
  approve: 'approve a change of plan',
  dismiss: 'dismiss a change of plan',
  'ask-resolver': 'settle a conflict',
  resolve: 'settle a conflict',
  'resolve-remote': 'settle a conflict',
};

/** Throws if the request is the owner's to make, and comes from an agent or from a check, which runs agents' code. */
export async function refuseOwnersAct(paths: Paths, request: Request): Promise<void> {
  const isAllowing = 'allow' in request && request.allow.length > 0;
  const act = isAllowing ? 'turn off an audit rule' : OWNERS_ACTS[request.name];
  if (act !== undefined && (process.env.SUPERVISE_ROLE || (await isInOwnJob(paths))))
    throw new UserError(`an agent may not ${act}`, ASK_THE_OWNER);
}

/** Whether this process runs in a job of this repository's fleet. A job's tests may run a fleet of their own. */
export async function isInOwnJob(paths: Paths): Promise<boolean> {
  const directory = readIfPresent(jobsRecord(paths))?.toString();
  return directory ? isInJobOf(directory, await ownLineage()) : false;
}

/** Whether this process runs under an agent of any fleet. An agent's worktree is a repository that has had no run. */
export async function isUnderAgent(): Promise<boolean> {
  if (process.env.SUPERVISE_ROLE) return true;
  return (await ownLineage()).some((info) => info.variable('SUPERVISE_ROLE'));
}

/** `paths.jobs` depends on variables that a job can lose, so the repository says where its jobs are marked. */
export function recordJobsFolder(paths: Paths): void {
  mkdirSync(paths.store, { recursive: true });
  writeFileSync(jobsRecord(paths), paths.jobs);
}

function jobsRecord({ store }: Paths): string {
  return join(store, 'jobs-folder');
}
