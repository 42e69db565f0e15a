import { createHash } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { looksCutShort } from '../base/durable.js';
import type { SavedWork } from '../core/attempts/outcome.js';
import { lentFiles } from './lent-files.js';
import { PUT_ON_REF } from './refs.js';
import { isRuleFile, restoreCutRuleFiles } from './rule-files.js';
import { type StagedChange, type StagedWork, stageWork, undoChanges } from './stage.js';
import type { Worktree } from './worktree.js';

export interface SnapshotRequest {
  base: string;
  ref: string;
  message: string;
  /** Paths whose changes are kept on a second ref, and never land. */
  isGuarded(path: string, isNew: boolean): boolean;
  /** Changes that are not the agent's work, and enter no commit. */
  isForeign(path: string, isNew: boolean): boolean;
  /** After a power cut: files that may have lost data count as guarded. */
  guardsCutFiles?: boolean;
  /** Without this, a link that leads out of the repository is left out of the work. */
  landsOutsideLinks?: boolean;
  /** Without this, a clone of another project is moved aside. */
  landsClones?: boolean;
}

export interface Snapshot extends Omit<StagedWork, 'changes'> {
  /** Absent when nothing that may land has changed. */
  work?: SavedWork;
  files: string[];
  /** Those of `files` that the base has. */
  existing: string[];
  /** Changed, but left out of `work`. */
  guarded: string[];
  /** Left out of `work` too. */
  outsideLinks: string[];
  /** The refs that hold a stash which the agent left, or commits which its HEAD lacks. */
  keptRefs: string[];
}

const COMMIT = `
commit=$(git commit-tree --no-gpg-sign -p "$1" "$(git write-tree)")
${PUT_ON_REF}
echo "$commit"`;

/** Commits all that an agent left, committed or not, as one commit on top of its base. */
export async function snapshot(worktree: Worktree, request: SnapshotRequest): Promise<Snapshot> {
  const { base, ref, message, landsClones = false, landsOutsideLinks } = request;
  const hadCutRules = worktree.marks.isSuspect && (await restoreCutRuleFiles(worktree, base));
  const { changes, ...staged } = await stageWork(worktree, base, landsClones);
  const commit = (to: string): Promise<string> =>
    worktree.git.script('save the work', COMMIT, [base, to], { input: message });

  const lent = lentFiles(worktree);
  const [foreign, own] = partition(
    changes,
    ({ path, isNew }) => (isNew && lent.has(path)) || request.isForeign(path, isNew),
  );
  const cut = new Set(
    request.guardsCutFiles ? pathsOf(own).filter((path) => looksCutShort(join(worktree.path, path))) : [],
  );
  // The agent's own rules may be lost, and then its output cannot be told from its work.
  const isAllInDoubt = request.guardsCutFiles && (hadCutRules || [...cut].some(isRuleFile));
  const [guarded, unguarded] = partition(
    own,
    ({ path, isNew }) => isAllInDoubt || cut.has(path) || request.isGuarded(path, isNew),
  );
  const [links, landable] = partition(
    unguarded,
    (change) => !landsOutsideLinks && isLinkToOutside(worktree, change),
  );
  await undoChanges(worktree, foreign);
  if (landable.length < own.length) await commit(`${ref}-whole`);
  await undoChanges(worktree, [...guarded, ...links]);

  return {
    ...staged,
    keptRefs: await keepJobRefs(worktree, ref).catch((error) => {
      // The job's own git syncs nothing, so a power cut may have broken its commits.
      if (!worktree.marks.isSuspect) throw error;
      return [];
    }),
    work: landable.length > 0 ? { commit: await commit(ref), ref, shape: shapeOf(landable) } : undefined,
    files: pathsOf(landable),
    existing: pathsOf(landable.filter(({ isNew }) => !isNew)),
    guarded: pathsOf(guarded),
    outsideLinks: pathsOf(links),
  };
}

const COMMIT_IGNORED = `
git read-tree "$1"
git update-index --add --replace -z --stdin
commit=$(git commit-tree --no-gpg-sign -m "$3" -p "$1" "$(git write-tree)")
${PUT_ON_REF}`;

/** Puts ignored files on a ref, as a commit on top of `parent`. */
export async function keepIgnored(
  worktree: Worktree,
  paths: string[],
  { parent, ref }: { parent: string; ref: string },
): Promise<void> {
  await worktree.git.script(
    'keep ignored files',
    COMMIT_IGNORED,
    [parent, ref, 'Ignored files of an attempt'],
    {
      input: paths.map((path) => `${path}\0`).join(''),
      env: scratchIndex(worktree),
    },
  );
}

/** A tree id that changes whenever the files do. It uses a scratch index, since the real one must stay at the base. */
export function fingerprint(worktree: Worktree): Promise<string> {
  const script = 'cp "$GIT_DIR/index" "$GIT_INDEX_FILE"; git add --all; git write-tree';
  return worktree.git.script('read the worktree', script, [], { env: scratchIndex(worktree) });
}

function scratchIndex({ gitDir }: Worktree): Record<string, string> {
  return { GIT_INDEX_FILE: join(gitDir, 'supervise-index') };
}

/** Prints `COMMIT NAME` for each stash entry, each branch, and each commit that a detached HEAD was left at. */
const LIST_JOB_TIPS = `
git stash list --format='%H %gd' | sed 's/@{0}//; s/@{/-/; s/}//'
git for-each-ref --no-merged=HEAD --format='%(objectname) %(refname:lstrip=1)' refs/heads
git log --walk-reflogs --format=%gs HEAD -- | sed -n 's/^checkout: moving from \\([0-9a-f]\\{40,\\}\\) .*/\\1/p' |
  while read -r commit; do git merge-base --is-ancestor "$commit" HEAD || echo "$commit left-$commit"; done`;

const FETCH_JOB_TIPS = `
while read -r commit name; do
  ! git cat-file -e "$commit" 2>/dev/null || continue
  git -c protocol.version=2 fetch --quiet --no-tags --no-write-fetch-head --no-recurse-submodules "$1" "+$commit:$2-$name" </dev/null
  echo "$2-$name"
done`;

/**
 * Saves the agent's stashes and the commits that its HEAD lacks, which a reset of its repository would lose.
 * Returns the refs.
 */
async function keepJobRefs(worktree: Worktree, ref: string): Promise<string[]> {
  const { git, jobRepository } = worktree;
  if (!jobRepository.hasMovedRefs()) return [];
  const tips = await worktree.jobGit.script('read the stash', LIST_JOB_TIPS, []).catch(() => '');
  if (tips === '') return [];
  // A fetch reads the HEAD of every worktree, and fails on one that is just being made.
  const kept = await worktree.repository.worktreeLock(() =>
    git.script("keep the agent's stash and branches", FETCH_JOB_TIPS, [jobRepository.gitDir, ref], {
      input: `${tips}\n`,
    }),
  );
  return kept.split('\n').filter(Boolean);
}

function isLinkToOutside(worktree: Worktree, { path, mode }: StagedChange): boolean {
  if (mode !== '120000') return false;
  const target = readlinkSync(join(worktree.path, path));
  return isAbsolute(target) || /^\.\.(\/|$)/.test(join(dirname(path), target));
}

function shapeOf(changes: StagedChange[]): SavedWork['shape'] {
  const digest = (steps: string[]): string =>
    createHash('sha256').update(steps.join('')).digest('hex').slice(0, 16);
  return {
    forward: digest(changes.map(({ undo, redo }) => undo + redo)),
    backward: digest(changes.map(({ undo, redo }) => redo + undo)),
  };
}

function partition(
  changes: StagedChange[],
  matches: (change: StagedChange) => boolean,
): [StagedChange[], StagedChange[]] {
  const matching = new Set(changes.filter(matches));
  return [[...matching], changes.filter((change) => !matching.has(change))];
}

function pathsOf(changes: StagedChange[]): string[] {
  return changes.map(({ path }) => path);
}
