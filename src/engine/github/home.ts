import { formatDuration } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { type CallOptions, NetworkError } from '../../git/network.js';
import { findRemote } from '../../git/remote.js';
import { findProgram } from '../../process/find-program.js';
import { Gh, type GitHubRepository, repositoryOf } from '../publish/gh.js';
import { chosenRepository } from '../publish/upstream.js';
import type { Project } from '../startup/project.js';
import { GitHubError } from './api.js';

/** The repository whose issues are the plan: the one that pull requests go to, unless GH_REPO names another. */
export async function findHome(project: Project, call: CallOptions): Promise<GitHubRepository> {
  if (findProgram('gh', call.env.PATH ?? '') === undefined)
    throw new UserError(
      "a plan of issues needs GitHub's command gh, which is not on the PATH",
      'Install it from https://cli.github.com and run `gh auth login`.',
    );
  const [name, owner, host] = (call.env.GH_REPO ?? '').split('/').reverse();
  if (name && owner) return { host, owner, name };
  try {
    return await (await ghFor(project, call)).homeRepository();
  } catch (error) {
    throw error instanceof NetworkError ? new GitHubError(error) : error;
  }
}

/** `owner/name` if GH_REPO names another repository than the remote's, where a bare `#n` would close the wrong issue. */
export async function foreignTracker(
  project: Project,
  { owner, name }: GitHubRepository,
): Promise<string | undefined> {
  const { git } = project.repository;
  const remote = git.env.GH_REPO ? await remoteOf(project) : undefined;
  const own = remote && repositoryOf((await findRemote(git, remote)).push);
  return own && !own.toLowerCase().endsWith(`/${owner}/${name}`.toLowerCase())
    ? `${owner}/${name}`
    : undefined;
}

export async function ghFor(project: Project, call: CallOptions): Promise<Gh> {
  const { git } = project.repository;
  const remote = await remoteOf(project);
  if (remote === undefined)
    throw new UserError(
      'this repository has no remote, so it has no issues on GitHub',
      'Add one: git remote add origin URL',
    );
  return new Gh(await findRemote(git, remote), await chosenRepository(git, remote), call);
}

/** For a command that cannot go on without GitHub. */
export function asUserError(error: unknown, what: string): unknown {
  if (!(error instanceof NetworkError)) return error;
  const problem = `${what}: ${error.message}`;
  if (error instanceof GitHubError && error.waitMs !== undefined)
    return new UserError(problem, `The rate limit lifts in ${formatDuration(error.waitMs)}. Try again then.`);
  return error instanceof GitHubError && !error.isPassing
    ? new UserError(problem, 'Check that the remote is on GitHub, and log in: gh auth login')
    : new UserError(problem, 'Try again once this works: gh issue list');
}

/** The remote that is pushed to, or else the usual one. */
async function remoteOf({ repository, settings }: Project): Promise<string | undefined> {
  const names = (await repository.git.run(['remote'])).split('\n').filter(Boolean);
  return settings.push ?? (names.includes('origin') ? 'origin' : names[0]);
}
