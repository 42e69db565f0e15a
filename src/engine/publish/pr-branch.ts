import { listOf, shellQuote } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { State } from '../../core/state.js';
import { readLine } from '../../git/green-line.js';
import { type Authorship, currentBranch, findTarget } from '../../git/preflight.js';
import { readBranches } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { writeCommit } from '../../git/write-commits.js';
import { mergeWithPlanFiles } from '../plan/merge-plan-files.js';
import type { Project } from '../startup/project.js';
import type { PullRequestBranch, RunInputs } from '../startup/run-inputs.js';
import { listPullRequests } from './preflight.js';

/** The fleet's own branches are `supervise/pr/<base>/<time>`. */
export const PULL_REQUEST_PREFIX = 'supervise/pr/';

/** Changes nothing. */
export async function choosePullRequestBranch(
  project: Project,
  resumed: State | undefined,
  isNew: boolean,
): Promise<PullRequestBranch> {
  const { repository } = project;
  const { git } = repository;
  const { head, base } = await headAndBase(project, resumed);
  if (resumed && head === undefined) {
    throw new UserError(
      `an unfinished run lands on ${base} itself, so it has no branch to open a pull request from`,
      'Finish it with --no-pr, or leave it behind with --new.',
    );
  }
  const baseCommit = (await findTarget(repository, base)).commit;
  if (baseCommit === null)
    throw new UserError(
      `${base} has no commit for a pull request to build on`,
      'Commit something, and push it.',
    );

  const name =
    head ?? (isNew ? undefined : await branchToContinue(project, base, baseCommit)) ?? freshName(base);
  const found = (await readBranches(repository, [name])).get(name);
  if (!found && !resumed) {
    if ((await git.runOrUndefined(['check-ref-format', `refs/heads/${name}`])) === undefined)
      throw new UserError(`${name} is no name for a branch`, 'Correct --target, or leave it out.');
    return { name, base, commit: baseCommit, fork: baseCommit, pendingStep: 'create' };
  }
  const commit = (await findTarget(repository, name)).commit ?? baseCommit;
  const fork = (await git.runOrUndefined(['merge-base', baseCommit, commit])) ?? baseCommit;
  const isBehind = !resumed && head === undefined && !found?.checkout && fork !== baseCommit;
  return { name, base, commit, fork, pendingStep: isBehind ? 'merge-base-branch' : undefined };
}

/** Creates the branch, or merges in the base's new commits. The first gate run checks the result. */
export async function preparePullRequestBranch(
  inputs: RunInputs,
  authorship: Authorship,
): Promise<RunInputs> {
  const { repository, planFiles, settings, pullRequestBranch: branch } = inputs;
  if (!branch?.pendingStep) return inputs;
  const { name, base, pendingStep } = branch;
  const { git } = repository;
  const fork = await git.run(['rev-parse', `refs/heads/${base}`]);
  const commit =
    branch.commit === branch.fork ? fork : await mergeBaseBranch(inputs, branch, fork, authorship);
  const before = pendingStep === 'create' ? '' : branch.commit;
  await git.run(['update-ref', '-m', `supervise: from ${base}`, `refs/heads/${name}`, commit, before]);
  return {
    ...inputs,
    settings: { ...settings, pullRequest: { base, fork } },
    target: { name, commit },
    plan: await planFiles.read({ commit }, undefined),
  };
}

async function mergeBaseBranch(
  { repository: { git }, planFiles }: RunInputs,
  { name, base, commit }: PullRequestBranch,
  tip: string,
  authorship: Authorship,
): Promise<string> {
  const { conflicts, ...content } = await mergeWithPlanFiles(git, planFiles, commit, tip);
  if (conflicts.length > 0) {
    throw new UserError(
      `${base} conflicts with the pull request's branch ${name} in ${listOf(conflicts)}`,
      `Merge them (git switch ${shellQuote(name)} && git merge ${shellQuote(base)}), or start another pull request with --new.`,
    );
  }
  const message = `Merge branch '${base}' into ${name}\n`;
  const writer = { git, authorship, planPath: planFiles.planPath };
  return (await writeCommit(writer, commit, { ...content, message, merges: tip })).commit;
}

/** With no head, the fleet works on a branch of its own. The remote's main branch is never a head. */
async function headAndBase(
  { repository, settings }: Project,
  resumed: State | undefined,
): Promise<{ head?: string; base: string }> {
  const named = resumed?.target.name ?? settings.target;
  const target = named ?? (await findTarget(repository, undefined)).name;
  const base = resumed?.policy.push?.pr?.base ?? baseInName(target);
  if (base !== undefined) return { head: target, base };
  const defaultBranch = await defaultBranchOf(repository, settings.push);
  if (named === undefined || named === defaultBranch) return { base: target };
  const current = await currentBranch(repository);
  const other = current === undefined || current === target ? defaultBranch : current;
  return other === undefined ? { base: target } : { head: target, base: other };
}

async function defaultBranchOf(repository: Repository, remote = ''): Promise<string | undefined> {
  const prefix = `refs/remotes/${remote}/`;
  const named = (await repository.git.runOrUndefined(['symbolic-ref', '--quiet', `${prefix}HEAD`]))?.slice(
    prefix.length,
  );
  const usual = ['main', 'master'];
  const local = await readBranches(repository, usual);
  return named ?? usual.find((name) => local.has(name));
}

/** The last run's branch, unless its pull request is over. */
async function branchToContinue(
  project: Project,
  base: string,
  baseCommit: string,
): Promise<string | undefined> {
  const { repository } = project;
  const { git } = repository;
  const newest = [
    'for-each-ref',
    '--count=1',
    '--sort=-refname',
    '--format=%(refname:lstrip=2) %(objectname)',
  ];
  const [name, commit] = (await git.run([...newest, `refs/heads/${PULL_REQUEST_PREFIX}${base}/*`])).split(
    ' ',
  );
  if (!name || !commit) return undefined;
  const all = (await listPullRequests(project, name)) ?? [];
  const last = all.find(({ status }) => status === 'open') ?? all[0];
  if (last?.status === 'open') return name;
  if (await git.isAncestor(commit, baseCommit)) return last ? undefined : name;
  if (!last)
    return (await readLine(repository, baseCommit, commit)).some(({ item }) => item) ? name : undefined;

  // The old branch's ticks are not on the base, so a fresh branch would redo all of its items.
  if (last.status === 'closed') {
    throw new UserError(
      `the pull request ${last.url} was closed, and its work is still on ${name}`,
      `Go on with it (gh pr reopen ${shellQuote(last.url)}), or start over with --new.`,
    );
  }
  if (last.mergeCommit !== undefined && (await git.isAncestor(last.mergeCommit, baseCommit)))
    return undefined;
  throw new UserError(
    `the pull request ${last.url} was merged, but your ${base} does not hold it yet`,
    'Pull it first (git pull), or start over with --new.',
  );
}

function baseInName(branch: string): string | undefined {
  return branch.startsWith(PULL_REQUEST_PREFIX)
    ? /^(.+)\/[\d-]+$/.exec(branch.slice(PULL_REQUEST_PREFIX.length))?.[1]
    : undefined;
}

/** The timestamp keeps the name apart from other users' branches on the remote. */
function freshName(base: string): string {
  return `${PULL_REQUEST_PREFIX}${base}/${new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}`;
}
