import { join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import type { Recorded } from '../../core/events.js';
import { isIssuePlan } from '../../core/github/plan-name.js';
import type { PublishError } from '../../core/publish/events.js';
import { mayPush } from '../../core/publish/queries.js';
import type { End } from '../../core/run/events.js';
import { GitError } from '../../git/git.js';
import { type CallOptions, NetworkError } from '../../git/network.js';
import { findRemote, RemoteBranch } from '../../git/remote.js';
import { relationToRemote } from '../../git/remote-relation.js';
import type { RunContext } from '../context.js';
import type { GitHubSync } from '../github/sync.js';
import type { Tasks } from '../run/tasks.js';
import { Gh } from './gh.js';
import { gitAsJob } from './network-git.js';
import { type Reporter, updatePullRequest } from './pull-request.js';
import { chosenRepository } from './upstream.js';

/** How long a run that is told to stop still waits for the network. */
const STOP_MS = 5000;

/** Does all of a run's fetching, pushing and pull-request updates. Landings never wait for it. */
export class Publisher {
  private readonly stop = new AbortController();
  private github: GitHubSync | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly tasks: Tasks,
    private readonly reporter: Reporter,
    private readonly readPlan: () => Promise<void>,
  ) {}

  perform(event: Recorded): void {
    if (event.type === 'sync-started') this.tasks.start((signal) => this.sync(event.push, signal));
    if (event.type === 'pr-update-started') this.tasks.start((signal) => this.report(event.end, signal));
    if (event.type === 'github-sync-started') this.tasks.start((signal) => this.syncGitHub(signal));
    if (event.type === 'run-ending' && event.end.state === 'stopped')
      setTimeout(() => this.stop.abort(), STOP_MS).unref();
  }

  private async sync(commit: string | undefined, signal: AbortSignal): Promise<void> {
    const { repository, recorder, settings } = this.context;
    const { push: remote = '' } = settings;
    const error = await catchPublishError('unreachable', async () => {
      const urls = await findRemote(repository.git, remote);
      const branch = new RemoteBranch(remote, urls, recorder.state.target.name, this.call(signal));
      await this.fetch(branch);
      return commit === undefined ? undefined : this.push(branch, commit);
    });
    recorder.record({ type: 'sync-ended', trouble: error });
  }

  private async fetch(branch: RemoteBranch): Promise<void> {
    const { repository, recorder, settings } = this.context;
    const { git } = repository;
    const { remote, line, target } = recorder.state;
    const tip = await branch.tip();
    const commit = tip === null || (tip === remote.commit && remote.isSeen) ? tip : await branch.fetch(git);
    const relation = await relationToRemote(git, {
      remote: settings.push ?? '',
      branch: target.name,
      commit,
      accepted: remote.accepted,
      line: line.commit,
    });
    if (!remote.isSeen || commit !== remote.commit || relation !== remote.relation)
      recorder.record({ type: 'remote-seen', commit, relation });
  }

  private async push(branch: RemoteBranch, commit: string): Promise<PublishError | undefined> {
    const { repository, recorder, paths } = this.context;
    const { state } = recorder;
    const onto = state.remote.commit ?? null;
    if (!mayPush(state, commit)) return undefined;
    if (onto !== null && !(await repository.git.isAncestor(onto, commit))) return undefined;
    try {
      await branch.push(commit, onto, join(paths.store, 'push-hook'));
    } catch (error) {
      if (!(error instanceof NetworkError) || error.exitCode === undefined) throw error;
      // A push that lost a race is no error: the other commits are merged, and ours is pushed again.
      await this.fetch(branch);
      return state.remote.commit === onto ? { kind: 'refused', reason: error.message } : undefined;
    }
    recorder.record({ type: 'pushed', commit });
    return undefined;
  }

  private async report(end: End | undefined, signal: AbortSignal): Promise<void> {
    const { repository, recorder, settings } = this.context;
    const error = await catchPublishError('gh', async () => {
      const remote = settings.push ?? '';
      const urls = await findRemote(repository.git, remote);
      const gh = new Gh(urls, await chosenRepository(repository.git, remote), this.call(signal));
      const issues = isIssuePlan(recorder.state.plan.path)
        ? await (await import('../github/closing-list.js')).pushedIssues(repository.git, recorder.state)
        : undefined;
      await updatePullRequest(gh, recorder, () => this.reporter(end), issues);
      return undefined;
    });
    recorder.record({ type: 'pr-update-ended', trouble: error });
  }

  private async syncGitHub(signal: AbortSignal): Promise<void> {
    this.github ??= new (await import('../github/sync.js')).GitHubSync(this.context, this.readPlan);
    await this.github.run(this.call(signal));
  }

  private call(signal: AbortSignal): CallOptions {
    const { repository, settings, paths } = this.context;
    return {
      cwd: repository.root,
      env: gitAsJob(repository.git, paths).env,
      timeoutMs: settings.limits.pushTimeMs,
      signal: AbortSignal.any([signal, this.stop.signal]),
    };
  }
}

/** Nothing that goes wrong with a remote stops the fleet, not even its removal from the repository. */
async function catchPublishError(
  kind: PublishError['kind'],
  work: () => Promise<PublishError | undefined>,
): Promise<PublishError | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UserError) return { kind, reason: error.problem };
    if (error instanceof NetworkError || error instanceof GitError) return { kind, reason: error.message };
    throw error;
  }
}
