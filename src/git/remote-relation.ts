import type { RemoteRelation } from '../core/publish/events.js';
import type { Git } from './git.js';

const REMEMBERED_TIPS = 200;

export interface RemoteState {
  remote: string;
  branch: string;
  /** Where the remote's branch is now. */
  commit: string | null;
  /** Where the run last accepted the remote's branch to be. */
  accepted: string | undefined;
  line: string;
}

/** How a remote's branch relates to the green line. Reflogs show what either side held before this run. */
export async function relationToRemote(git: Git, remoteState: RemoteState): Promise<RemoteRelation> {
  const { remote, branch, commit, accepted, line } = remoteState;
  if (commit === line) return 'on-line';
  const tracking = `refs/remotes/${remote}/${branch}`;
  const theirTips = await formerTips(git, tracking, line);
  if (accepted !== undefined) theirTips.add(accepted);
  const onceShared = await mergeBases(git, line, [...theirTips]);
  if (commit === null) return onceShared.length > 0 ? 'rewritten' : 'on-line';
  if (await anyUnreachableFrom(git, onceShared, [commit])) return 'rewritten';
  if (await git.isAncestor(commit, line)) return 'on-line';

  const target = `refs/heads/${branch}`;
  const bothHeld = [...(await formerTips(git, target, commit))].filter((tip) => theirTips.has(tip));
  if (await anyUnreachableFrom(git, await mergeBases(git, commit, bothHeld), [line, target]))
    return 'dropped-here';
  return (await mergeBases(git, line, [commit])).length > 0 ? 'ahead' : 'unrelated';
}

async function formerTips(git: Git, ref: string, descendant: string): Promise<Set<string>> {
  const now = await git.commitOf(ref);
  if (now === undefined) return new Set();
  const logged = await git.tryRun([
    'rev-list',
    '--walk-reflogs',
    `--max-count=${REMEMBERED_TIPS}`,
    ref,
    '--',
  ]);
  // The commit that a clone first gave the ref has no reflog entry of its own. Only `--fork-point` finds it.
  const first = await git.tryRun(['merge-base', '--fork-point', ref, descendant]);
  return new Set([now, ...`${logged.stdout}\n${first.stdout}`.split('\n').filter(Boolean)]);
}

/** The newest commits that `commit` shares with any of the others. */
async function mergeBases(git: Git, commit: string, others: string[]): Promise<string[]> {
  if (others.length === 0) return [];
  return (await git.runOrUndefined(['merge-base', '--all', commit, ...others]))?.split('\n') ?? [];
}

async function anyUnreachableFrom(git: Git, commits: string[], tips: string[]): Promise<boolean> {
  if (commits.length === 0) return false;
  return (
    (await git.run(['rev-list', '--max-count=1', '--ignore-missing', ...commits, '--not', ...tips, '--'])) !==
    ''
  );
}
