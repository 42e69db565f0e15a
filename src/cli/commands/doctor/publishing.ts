import { UserError } from '../../../base/user-error.js';
import { choosePullRequestBranch } from '../../../engine/publish/pr-branch.js';
import { listPullRequests, shortCallOptions } from '../../../engine/publish/preflight.js';
import type { Project } from '../../../engine/startup/project.js';
import { NetworkError, withoutCredentials } from '../../../git/network.js';
import { findRemote, RemoteBranch } from '../../../git/remote.js';
import type { Checkup } from './checkup.js';

/** Only reads from the remote, so it cannot tell whether a push would be accepted. */
export async function checkPublishing(checkup: Checkup, project: Project, target: string): Promise<void> {
  const { push: remote, pr } = project.settings;
  if (remote === undefined) return;
  const urls = await checkup.try('push', () => findRemote(project.repository.git, remote));
  if (!urls) return;
  const tipOf = (branch: string): Promise<string | null> =>
    new RemoteBranch(remote, urls, branch, shortCallOptions(project)).tip();
  const answers = await checkup.try('push', async () => {
    await tipOf(target).catch((error: unknown) => {
      if (!(error instanceof NetworkError)) throw error;
      throw new UserError(
        `${remote} could not be reached: ${error.message}`,
        'A run cannot type a password: use ssh-agent or a credential helper.',
      );
    });
    checkup.pass('push', `${remote} answers without a prompt (${withoutCredentials(urls.push)})`);
    return true;
  });
  if (!pr) return;
  await checkup.try('pr', async () => {
    const { name, base } = await choosePullRequestBranch(project, undefined, true);
    if (!(await listPullRequests(project, name)))
      throw new UserError('gh gets no answer from GitHub', 'See why: gh pr list');
    if (answers && (await tipOf(base).catch(() => undefined)) === null)
      throw new UserError(`${remote} has no branch ${base} for a pull request to go into`, 'Push it first.');
    checkup.pass('pr', `gh is logged in, for a pull request into ${base}`);
  });
}
