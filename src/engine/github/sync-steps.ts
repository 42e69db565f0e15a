import { UserError } from '../../base/user-error.js';
import { GitError } from '../../git/git.js';
import { NetworkError } from '../../git/network.js';
import { GitHubError } from './api.js';

/** The steps of one sync. A step that GitHub refuses holds up no other, but an outage or a rate limit ends them all. */
export class SyncSteps {
  /** Why the sync failed, if it did. */
  problem: string | undefined;
  waitMs: number | undefined;
  private isOver = false;

  async run(step: () => Promise<void>): Promise<void> {
    if (this.isOver) return;
    try {
      await step();
    } catch (error) {
      if (!(error instanceof NetworkError || error instanceof GitError || error instanceof UserError))
        throw error;
      this.problem ??= error instanceof UserError ? error.problem : error.message;
      if (!(error instanceof GitHubError)) return;
      this.waitMs ??= error.waitMs;
      this.isOver ||= error.isRateLimit || error.status === undefined;
    }
  }
}
