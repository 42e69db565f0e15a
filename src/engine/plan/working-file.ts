import { isAbsolute, join, resolve } from 'node:path';
import { readBlob } from '../../git/blobs.js';
import type { Repository } from '../../git/repository.js';
/** The target's commit, and the folder that has it checked out, where there is one. */
export interface TargetLocation {
  commit?: string;
  checkout?: string;
}

/** The user's copy of a file. One that the target tracks is where the target is checked out, if anywhere. */
export async function workingFile(
  { root, git }: Repository,
  { commit, checkout }: TargetLocation,
  path: string,
): Promise<string | undefined> {
  const isElsewhere = checkout !== root && commit !== undefined && !isAbsolute(path);
  if (isElsewhere && (await readBlob(git, commit, path))) return checkout && join(checkout, path);
  return resolve(root, path);
}
