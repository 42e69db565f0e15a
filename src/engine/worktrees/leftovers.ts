import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { removeTree } from '../../base/remove-tree.js';
import { fold } from '../../core/fold.js';
import type { State } from '../../core/state.js';
import {
  ATTEMPT_REFS,
  GREEN_BRANCH,
  GREEN_REF,
  readBranches,
  SAVED_REFS,
  TAG_PREFIX,
} from '../../git/refs.js';
import { linkedWorktrees, type Repository } from '../../git/repository.js';
import type { JournalContents } from '../journal/journal.js';
import { spentTakenFolders } from '../owner/taken-folder.js';
import { pooledWorktrees } from '../recovery/worktree-records.js';
import { readIfPresent } from '../storage/files.js';
import { pastFolder } from '../storage/past-runs.js';
import type { Paths } from '../storage/paths.js';
import { foldersIn, isForeignPool } from './foreign-pool.js';
import { parseWorktreeName } from './lease.js';

/** Hides a pool inside the repository from the user's `git status`. */
export const POOL_IGNORE = '/worker-*\n/.gitignore\n';

/** With no git remote, what a host handed in after the run had stopped is nowhere else. */
const UNREAD_REPORT = /^refs\/supervise\/parcels\/[^/]+\/reports\/attempt-/;

/** A ref or folder that `supervise clean` may remove. */
export interface Leftover {
  kind: 'ref' | 'folder';
  name: string;
  /** What it holds that has not landed. */
  unlanded?: string;
  /** An unfinished run needs it in order to resume. */
  isNeeded?: boolean;
  /** It is a record of a run, which `runs`, `report` and `logs` read. */
  isHistory?: boolean;
}

export async function findLeftovers(
  repository: Repository,
  paths: Paths,
  journal: JournalContents,
): Promise<Leftover[]> {
  const state = fold(journal.events);
  const isAchieved = state?.run.ended?.state === 'achieved';
  const isInDoubt = journal.damaged.length > 0 && !isAchieved;
  const isNeeded = isInDoubt || (!isAchieved && (state?.attempts.lastId ?? 0) > 0);
  const folder = (name: string, more?: Partial<Leftover>): Leftover => ({ kind: 'folder', name, ...more });
  const unsaved = new Map<string, string>(
    [...(state?.attempts.running.values() ?? [])].flatMap(({ worktree, summary, item }) =>
      worktree !== undefined && summary === undefined
        ? [[worktree, `unfinished work on ${item}`] as const]
        : [],
    ),
  );
  for (const { path, marks } of pooledWorktrees(repository, paths)) {
    const isUnsaved = marks.lastWork()?.isSaved === false;
    if (isUnsaved && !unsaved.has(path)) unsaved.set(path, 'files that no ref holds');
  }
  const spent = state ? await spentTakenFolders(repository, paths, state) : [];
  const worktrees = poolFolders(repository, paths, state).map((path) =>
    folder(path, {
      unlanded:
        parseWorktreeName(basename(path))?.isSetAside && !spent.includes(path)
          ? 'files that no ref holds'
          : unsaved.get(path),
      isNeeded: isInDoubt,
    }),
  );
  const history = [paths.logs, pastFolder(paths)].map((path) => folder(path, { isHistory: true }));
  const rest = [paths.installs, paths.jobs, paths.scratch, paths.cache].map((path) => folder(path));
  const folders = [...worktrees, ...rest, ...history, folder(paths.journal, { isNeeded, isHistory: true })];
  return [
    ...folders.filter(({ name }) => existsSync(name)),
    ...(await findRefs(repository, state, isNeeded)),
  ];
}

export async function removeLeftovers(
  repository: Repository,
  paths: Paths,
  leftovers: Leftover[],
): Promise<void> {
  for (const { kind, name } of leftovers) if (kind === 'folder') await removeTree(name);
  // Not `git worktree prune`, which would also forget a worktree of the user's on an unmounted disk.
  const removed = new Set(leftovers.map(({ name }) => name));
  for (const { path, gitDir } of linkedWorktrees(repository)) {
    const isOurs = removed.has(path) || [paths.workers, paths.gates].includes(dirname(path));
    if (isOurs && parseWorktreeName(basename(path)) && !existsSync(path)) rmSync(gitDir, { recursive: true });
  }
  removeIgnoreFile(paths.workers);
  const input = leftovers.map(({ kind, name }) => (kind === 'ref' ? `delete ${name}\n` : '')).join('');
  await repository.git.run(['update-ref', '--no-deref', '--stdin'], { input });
  if (poolFolders(repository, paths, undefined).every((path) => !path.startsWith(paths.home))) {
    await removeTree(paths.home);
  }
}

function removeIgnoreFile(pool: string): void {
  const file = join(pool, '.gitignore');
  if (readIfPresent(file)?.toString() !== POOL_IGNORE) return;
  if (!readdirSync(pool).some((name) => name.startsWith('worker-'))) rmSync(file);
}

/** The journal also knows the pool that an earlier `worktrees` setting named, or that of the repository's original. */
function poolFolders(repository: Repository, paths: Paths, state: State | undefined): string[] {
  const used = [...(state?.attempts.byId.values() ?? [])].flatMap(({ worktree }) =>
    worktree ? dirname(worktree) : [],
  );
  return [...new Set([paths.workers, join(paths.home, 'workers'), paths.gates, paths.conflicts, ...used])]
    .filter((pool) => !isForeignPool(repository, pool))
    .flatMap(foldersIn);
}

async function findRefs(
  repository: Repository,
  state: State | undefined,
  isNeeded: boolean,
): Promise<Leftover[]> {
  const { git } = repository;
  const patterns = ['refs/supervise', GREEN_REF, `refs/tags/${TAG_PREFIX}*`];
  const listing = await git.run(['for-each-ref', '--format=%(refname) %(subject)', ...patterns]);
  const green = (await readBranches(repository, [GREEN_BRANCH])).get(GREEN_BRANCH);
  const target = state ? `refs/heads/${state.target.name}` : 'HEAD';
  const isAhead = green !== undefined && !(await git.isAncestor(green.commit, target));

  return listing.split('\n').flatMap((line): Leftover[] => {
    const [name = '', ...subject] = line.split(' ');
    if (name === '' || (name === GREEN_REF && green?.checkout)) return [];
    if (name === GREEN_REF && isAhead)
      return [{ kind: 'ref', name, unlanded: 'commits that the target lacks' }];
    const holdsWork =
      name.startsWith(ATTEMPT_REFS) ||
      UNREAD_REPORT.test(name) ||
      (name.startsWith(SAVED_REFS) && !name.includes('/root-'));
    return [
      { kind: 'ref', name, isNeeded, unlanded: holdsWork ? subject.join(' ') || 'a staged file' : undefined },
    ];
  });
}
