import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fields, GitError } from './git.js';
import { mergeTrees } from './merge.js';
import { declaredSubmodules } from './submodules.js';
import type { Worktree } from './worktree.js';

export interface StagedChange {
  path: string;
  /** Its new mode, as git prints it. */
  mode: string;
  isNew: boolean;
  /** The `update-index` line that undoes it. */
  undo: string;
  redo: string;
}

export interface NestedRepository {
  path: string;
  /** Where a clone of another project was moved to. The files of any other nested repository are staged. */
  movedTo?: string;
}

export interface StagedWork {
  /** Against the base. */
  changes: StagedChange[];
  /** The messages of the commits that the agent made itself, oldest first. */
  messages: string[];
  /** What is left untracked. A folder that holds nothing else stands for its files, and ends in a slash. */
  ignored: string[];
  nested: NestedRepository[];
  /** The agent went back to before its base, and what it wrote there conflicts with what came since in these files. */
  conflicts: string[];
}

const LIST_CHANGES = 'git diff-index --cached --raw --no-renames --ignore-submodules=dirty -z "$1"';

const STAGE = `
git add --all
${LIST_CHANGES}
printf '\\0\\0'
git ls-files -z --others --directory --no-empty-directory`;

const READ_HISTORY = `
start=$(git merge-base "$1" HEAD)
printf '%s\\0' "$start"
git log -z --no-merges --encoding=UTF-8 --format=%B --reverse --max-count=20 "$1..HEAD"`;

/** Stages the change that an agent made to `base`, however it used git on the way. */
export async function stageWork(worktree: Worktree, base: string, landsClones: boolean): Promise<StagedWork> {
  worktree.clearStaleGitFiles();
  if (!existsSync(join(worktree.gitDir, 'index'))) await worktree.git.run(['read-tree', base]);
  const [start = base, ...messages] = await readHistory(worktree, base);
  await followJobIndex(worktree, base);
  const staged = await stageFiles(worktree, base, landsClones);
  if (start === base) return { ...staged, messages, conflicts: [] };

  // The agent worked from a commit older than `base`. Merge its work, or the diff would undo all that landed since.
  const { git } = worktree;
  const commit = 'git commit-tree --no-gpg-sign -m work -p "$1" "$(git write-tree)"';
  const { tree, conflicts } = await mergeTrees(git, base, await git.script('save the work', commit, [start]));
  if (conflicts.length > 0) return { ...staged, messages, conflicts };
  const listing = await git.script('rebase the work', `git read-tree --reset -i "$2"\n${LIST_CHANGES}`, [
    base,
    tree,
  ]);
  return { ...staged, messages, conflicts, changes: parseChanges(listing) };
}

export async function undoChanges({ git }: Worktree, changes: StagedChange[]): Promise<void> {
  const input = changes.map(({ undo }) => undo).join('');
  if (input !== '') await git.run(['update-index', '-z', '--index-info'], { input });
}

/** The last commit that the agent's HEAD shares with `base`, then its own messages. Empty where there are none. */
async function readHistory(worktree: Worktree, base: string): Promise<string[]> {
  if (readFileSync(join(worktree.jobGitDir, 'HEAD'), 'utf8').trim() === base) return [];
  // An agent may have started a history of its own, or broken its repository. Its files still count.
  const history = await worktree.jobGit.script('read the commits', READ_HISTORY, [base]).catch(() => '');
  return fields(history);
}

/**
 * Only the agent's index tells that an ignored file is to be tracked (`git add -f`), or no longer (`git rm
 * --cached`).
 */
async function followJobIndex(worktree: Worktree, base: string): Promise<void> {
  if (!worktree.hasJobIndexChanged()) return;
  const compare = ['diff-index', '--cached', '--raw', '--no-renames', '--diff-filter=AD', '-z', base];
  const changes = parseChanges((await worktree.jobGit.tryRun(compare)).stdout.toString());
  const update = async (flags: string[], wanted: StagedChange[]): Promise<void> => {
    const input = wanted.map(({ path }) => `${path}\0`).join('');
    if (input !== '') await worktree.git.tryRun(['update-index', ...flags, '-z', '--stdin'], { input });
  };
  await update(
    ['--force-remove'],
    changes.filter(({ isNew }) => !isNew),
  );
  await update(
    ['--add', '--remove', '--replace'],
    changes.filter(({ isNew, mode }) => isNew && mode !== '160000'),
  );
}

async function stageFiles(
  worktree: Worktree,
  base: string,
  landsClones: boolean,
): Promise<Pick<StagedWork, 'changes' | 'ignored' | 'nested'>> {
  const stage = async (): Promise<Pick<StagedWork, 'changes' | 'ignored'>> => {
    const [raw = '', ignored = ''] = (await worktree.git.script('stage the work', STAGE, [base])).split(
      '\0\0',
    );
    return { changes: parseChanges(raw), ignored: fields(ignored) };
  };
  const submodules = await declaredSubmodules(worktree.git);
  try {
    const staged = await stage();
    const strays = staged.changes.filter(
      ({ path, mode, isNew }) => mode === '160000' && isNew && !submodules.has(path),
    );
    if (strays.length === 0) return { ...staged, nested: [] };
    await undoChanges(worktree, strays);
  } catch (error) {
    // A nested repository with no commit makes `git add` fail outright.
    if (!(error instanceof GitError)) throw error;
  }
  const untracked = fields(await worktree.git.run(['ls-files', '-z', '--others', '--exclude-standard']));
  const folders = untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
  const nested: NestedRepository[] = [];
  for (const [index, path] of folders.filter((folder) => !submodules.has(folder)).entries())
    nested.push(
      await flattenNestedRepository(
        worktree,
        path,
        `${worktree.path}.nested-${Date.now()}-${index}`,
        landsClones,
      ),
    );
  return { ...(await stage()), nested };
}

/**
 * A scaffolding tool's `git init` would hide its files behind a pointer to a commit that nobody has, so its git folder
 * is moved aside. A repository with a remote is another project, and is moved aside whole.
 */
async function flattenNestedRepository(
  worktree: Worktree,
  path: string,
  aside: string,
  landsClones: boolean,
): Promise<NestedRepository> {
  const folder = join(worktree.path, path);
  const remotes = ['config', '--file', join(folder, '.git/config'), '--get-regexp', '^remote\\.'];
  if (!landsClones && (await worktree.git.tryRun(remotes)).exitCode === 0) {
    renameSync(folder, aside);
    return { path, movedTo: aside };
  }
  renameSync(join(folder, '.git'), `${aside}.git`);
  return { path };
}

function parseChanges(raw: string): StagedChange[] {
  return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)/g)].map(
    ([, oldMode, mode = '', oldId, newId, path = '']) => ({
      path,
      mode,
      isNew: oldMode === '000000',
      undo: `${oldMode} ${oldId}\t${path}\0`,
      redo: `${mode} ${newId}\t${path}\0`,
    }),
  );
}
