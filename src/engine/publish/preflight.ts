import { shellQuote } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { type CallOptions, NetworkError } from '../../git/network.js';
import { currentBranch } from '../../git/preflight.js';
import { findRemote } from '../../git/remote.js';
import { findProgram } from '../../process/find-program.js';
import type { Project } from '../startup/project.js';
import type { RunInputs } from '../startup/run-inputs.js';
import { type FoundPullRequest, Gh } from './gh.js';
import { chosenRepository } from './upstream.js';

const TIMEOUT_MS = 10_000;
const NOT_LOGGED_IN = 4;

/** Throws where publishing could never work. An unreachable remote is no such case: the run retries it. */
export async function requirePublishing(inputs: RunInputs, isDryRun = false): Promise<void> {
  const { repository, settings, target } = inputs;
  if (settings.push === undefined) return;
  await findRemote(repository.git, settings.push);
  if (!settings.pr) return;
  await requireCommittedPlan(inputs);
  if (!isDryRun) await listPullRequests(inputs, target.name);
}

/** The branch's pull requests, or nothing if GitHub does not answer now. */
export async function listPullRequests(
  project: Project,
  branch: string,
): Promise<FoundPullRequest[] | undefined> {
  const { repository, settings } = project;
  const urls = await findRemote(repository.git, settings.push ?? '');
  if (findProgram('gh', repository.git.env.PATH ?? '') === undefined) {
    throw new UserError(
      "a pull request needs GitHub's command gh, which is not on the PATH",
      'Install it from https://cli.github.com and run `gh auth login`, or use --push without --pr.',
    );
  }
  try {
    const chosen = await chosenRepository(repository.git, settings.push ?? '');
    return await new Gh(urls, chosen, shortCallOptions(project)).pullRequestsFrom(branch);
  } catch (error) {
    if (!(error instanceof NetworkError)) throw error;
    if (
      error.exitCode !== NOT_LOGGED_IN &&
      !/gh auth login|HTTP 401|Could not resolve to a Repository/.test(error.message)
    )
      return undefined;
    throw new UserError(
      `gh cannot open a pull request on ${settings.push}: ${error.message}`,
      'Check that the remote is on GitHub, and log in: gh auth login',
    );
  }
}

/** A network call with a short time-out, for when the user is waiting. */
export function shortCallOptions({ repository: { root, git }, settings }: Project): CallOptions {
  return { cwd: root, env: git.env, timeoutMs: Math.min(TIMEOUT_MS, settings.limits.pushTimeMs) };
}

/**
 * Throws if the plan has uncommitted edits. The run reads the plan from its own branch, and would silently miss them.
 */
async function requireCommittedPlan({
  repository,
  planFiles,
  resumed,
  pullRequestBranch,
}: RunInputs): Promise<void> {
  const { planPath } = planFiles;
  const isUnfinished = resumed !== undefined && resumed.run.ended?.state !== 'achieved';
  if (isUnfinished || planPath === undefined || pullRequestBranch?.base !== (await currentBranch(repository)))
    return;
  const edits = ['--literal-pathspecs', 'diff', '--quiet', '--diff-filter=M', 'HEAD', '--', planPath];
  if ((await repository.git.runOrUndefined(edits)) !== undefined) return;
  throw new UserError(
    `${planPath} has uncommitted changes, which the pull request's branch would not have`,
    `Commit them first: git commit -m "Update the plan" ${shellQuote(planPath)}`,
  );
}
