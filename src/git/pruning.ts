import { GitError } from './git.js';

const TRIES = 4;

/**
 * For work whose git commands hand each other objects that no ref holds yet, which a `git gc --prune=now` between
 * two of them deletes. `work` must be safe to repeat.
 */
export async function despitePruning<Value>(work: () => Promise<Value>): Promise<Value> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof GitError) || tries === TRIES) throw error;
    }
  }
}
