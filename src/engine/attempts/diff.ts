import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { ItemState } from '../../core/plan/state.js';
import type { State } from '../../core/state.js';
import { type Git, GitError } from '../../git/git.js';
import { readLog, trailerFormat } from '../../git/parsed-reads.js';
import { ITEM_TRAILER } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { Worktree } from '../../git/worktree.js';

const TIMEOUT_MS = 30_000;

export interface DiffOptions {
  /** For people to read: a summary first, no binary data, and cut at this size. Absent: a whole patch for `git apply`. */
  maxBytes?: number;
  /** A path that is left out. */
  except?: string;
}

/** New files are noted in a copy of the index, so the agent's own is never locked or changed. */
const NOTE_NEW_FILES = `
cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE"
git add --all --intent-to-add`;

/** An item's work: its commit without the tick, else that of its latest attempt that has any. Undefined if it has none. */
export async function itemDiff(
  repository: Repository,
  state: State,
  itemState: ItemState,
  options: DiffOptions = {},
): Promise<Buffer | undefined> {
  const landed = await findLanding(repository, state, itemState);
  if (landed !== undefined) {
    const { path } = state.plan;
    const except = path === '' || isAbsolute(path) ? undefined : path;
    return diff(repository.git, [`${landed}^`, landed], { ...options, except });
  }
  const attempt = itemState.attempts.findLast(
    ({ work, outcome, worktree }) => work ?? (!outcome && worktree),
  );
  return attempt && attemptDiff(repository, attempt, options);
}

/** The commit of a landed item, also if an earlier run landed it. */
export async function findLanding(
  { git }: Repository,
  state: State,
  { item, status, landed }: ItemState,
): Promise<string | undefined> {
  if (landed || status !== 'landed') return landed?.commit;
  const format = { commit: '%H', id: trailerFormat(ITEM_TRAILER) };
  const log = await readLog(git, format, [
    '--fixed-strings',
    `--grep=${ITEM_TRAILER}: ${item.id}`,
    state.line.commit,
  ]);
  return log.find(({ id }) => id === item.id)?.commit;
}

/** What an attempt has changed: its saved work, or else its worktree as it is now. */
export async function attemptDiff(
  repository: Repository,
  attempt: Attempt,
  options: DiffOptions = {},
): Promise<Buffer> {
  const { work, worktree: path, base, outcome } = attempt;
  if (work) return diff(repository.git, [base, work.commit], options);
  const worktree = path === undefined || outcome ? undefined : Worktree.find(repository, path);
  return worktree ? worktreeDiff(worktree, base, options) : Buffer.alloc(0);
}

export async function worktreeDiff(worktree: Worktree, base: string, options: DiffOptions): Promise<Buffer> {
  const folder = mkdtempSync(join(tmpdir(), 'supervise-diff-'));
  try {
    const git = worktree.git.in(worktree.path, { GIT_INDEX_FILE: join(folder, 'index') });
    await git.script('read the worktree', NOTE_NEW_FILES, [], { timeoutMs: TIMEOUT_MS });
    return await diff(git, [base], options);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function diff(git: Git, commits: string[], { maxBytes, except }: DiffOptions): Promise<Buffer> {
  if ((await git.commitOf(commits.at(-1) ?? '')) === undefined)
    throw new UserError(
      'git no longer has that work',
      'It was removed by `supervise clean --yes`, or with its ref.',
    );
  const args = [
    ...['-c', 'core.quotePath=false', 'diff', '--no-color', '--no-ext-diff', '--no-textconv'],
    ...['--ignore-submodules=dirty', '--src-prefix=a/', '--dst-prefix=b/'],
    ...(maxBytes === undefined ? ['--binary'] : ['--stat=78', '--patch']),
    ...[...commits, '--', ...(except === undefined ? [] : [`:(exclude,literal)${except}`])],
  ];
  if (maxBytes === undefined) {
    const { exitCode, stdout, stderr } = await git.tryRun(args);
    if (exitCode !== 0) throw new GitError('show the diff', stderr, exitCode);
    return stdout;
  }
  const text = await git.script('show the diff', `git "$@" | head -c ${maxBytes}`, args, {
    timeoutMs: TIMEOUT_MS,
  });
  const isCut = Buffer.byteLength(text) >= maxBytes - 1;
  return Buffer.from(isCut ? `${text}\n\n… and more. For all of it: supervise diff ITEM > FILE` : text);
}
