import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { syncAllToDisk } from '../base/durable.js';
import { oneLine } from '../base/text.js';
import { readBlob, readObject, writeObject } from './blobs.js';
import { fields, type Git, GitError } from './git.js';
import { filesAlreadyThere, noEntry } from './half-checkout.js';
import { readBranches, saveAside } from './refs.js';
import { isBranchInUse, operationInProgress, type Repository, readText } from './repository.js';

export interface FastForward {
  branch: string;
  from: string | null;
  to: string;
  /** The folder that has the branch checked out, if any does. */
  checkout: string | undefined;
  /** Files that the supervisor edits by item, with the edit. A user's changes to them never block the target. */
  editors: Map<string, (bytes: Uint8Array) => Uint8Array>;
  /** The target was already blocked last time, so do not wait for a locked index again. */
  isHeld: boolean;
  /** From `indexStamp`, taken before the look for the user's git commands. */
  indexStamp?: string;
}

/** An editor that polls `git status` locks the index for a moment. */
const INDEX_LOCK_WAIT_MS = 3000;
const RETRY_MS = 50;
const INDEX_IS_LOCKED = 'another git command holds index.lock, or died and left it behind';

/** The script's own exit code, for a checkout that is no longer as it was last seen. */
const HAS_CHANGED = 3;
const INDEX_CHANGED = 'another git command has just changed the index';

/**
 * Prints the files that it writes. `git merge` reads the index before it locks it, and unlocks it before it moves the
 * branch, so it would undo a `git add` or cross a `git switch`. This holds the lock throughout, and lets git work on
 * a copy, as `git commit --only` does. A command that got past the index before that has changed its stamp, `$5`.
 * Without the last two flags, git overwrites ignored files and may leave a stash's conflicts behind.
 */
const FAST_FORWARD = `
if [ -n "$3" ]; then git diff-tree -r -z --name-only "$3" "$2"; else git ls-tree -r -z --name-only "$2"; fi
lock=$4.lock draft=$4.supervise
if [ -e "$4" ]; then
  (set -C; : >"$lock") || exit 128
  trap 'rm -f "$draft" "$lock"' EXIT
  set -- "$@" $(cd "\${4%/*}" && ls -i index)
  [ "$6" = "$5" ] || { echo "${INDEX_CHANGED}" >&2; exit ${HAS_CHANGED}; }
  cp -p "$4" "$draft"
  [ ! -e "$draft.lock" ] || rm "$draft.lock"
  export GIT_INDEX_FILE="$draft"
fi
[ "$(git rev-parse --quiet --verify HEAD)" = "$3" ] || { echo "$1 has just moved" >&2; exit ${HAS_CHANGED}; }
[ "$(git symbolic-ref --quiet HEAD)" = "refs/heads/$1" ] || { echo "the checkout has left $1" >&2; exit ${HAS_CHANGED}; }
git merge --quiet --ff-only --no-squash --no-verify-signatures --no-autostash --no-overwrite-ignore "$2"
[ "$GIT_INDEX_FILE" != "$draft" ] || mv -f "$draft" "$4"`;

export interface Refusal {
  reason: string;
  /** Git did not merely decline: it failed or was killed, perhaps halfway through the files. */
  mayHaveBegun: boolean;
  /** Another git command came in between, and may be over already. */
  isWorthRetrying?: boolean;
}

/** Git replaces the index whenever it writes it, so its inode tells whether any command has. */
export function indexStamp(checkout: string): string {
  return String(statSync(join(gitDirOf(checkout), 'index'), { bigint: true, throwIfNoEntry: false })?.ino);
}

/** Returns a test of whether a git command has begun or finished writing the checkout's index since this call. */
export function watchIndex(checkout: string): () => boolean {
  const look = (): string => `${existsSync(join(gitDirOf(checkout), 'index.lock'))} ${indexStamp(checkout)}`;
  const seen = look();
  return () => look() !== seen;
}

/** Git in a checkout of the user's, whose index must outlast a power cut. */
export function inCheckout({ git }: Repository, checkout: string): Git {
  return git.withConfig({ 'core.fsync': 'objects,reference,index' }).in(checkout);
}

/** Fast-forwards the target, and syncs the files that this wrote. */
export async function followLine(repository: Repository, request: FastForward): Promise<Refusal | undefined> {
  const { checkout } = request;
  const obstacle =
    checkout === undefined ? await whyFreeBranchIsBusy(repository, request) : whyCheckoutIsBusy(checkout);
  if (obstacle) return { reason: obstacle, mayHaveBegun: false };
  try {
    if (checkout === undefined) await moveFreeBranch(repository, request);
    else await moveCheckout(repository, inCheckout(repository, checkout), request);
    return undefined;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const hasDeclined =
      error.exitCode === HAS_CHANGED || isIndexLocked(error) || filesInTheWay(error).length > 0;
    return {
      reason: plainReason(error),
      mayHaveBegun: !hasDeclined,
      isWorthRetrying: error.stderr.includes(INDEX_CHANGED),
    };
  }
}

/**
 * For a checkout that switched to the target just as that moved, and so may have got the files of `from`.
 * One that has those of `to` is left as it is.
 */
export async function catchUpCheckout(
  repository: Repository,
  checkout: string,
  from: string,
  to: string,
): Promise<void> {
  const script = 'git update-index -q --refresh || :; git read-tree -m -u "$1" "$2"';
  await retryWhileIndexLocked(INDEX_LOCK_WAIT_MS, () =>
    inCheckout(repository, checkout).script('update the checkout', script, [from, to]),
  );
}

/** A checkout whose index is locked may be switching to the branch. */
async function whyFreeBranchIsBusy(
  repository: Repository,
  { branch, isHeld }: FastForward,
): Promise<string | undefined> {
  if (isBranchInUse(repository, branch)) return 'it is being rebased or bisected';
  const isLocked = (): boolean =>
    [repository.commonDir, repository.gitDir].some((gitDir) => existsSync(join(gitDir, 'index.lock')));
  if (!isLocked()) return undefined;
  const deadline = performance.now() + (isHeld ? 0 : INDEX_LOCK_WAIT_MS);
  while (isLocked() && performance.now() < deadline) await sleep(RETRY_MS);
  if (isLocked()) return INDEX_IS_LOCKED;
  await sleep(RETRY_MS);
  return (await readBranches(repository, [branch])).get(branch)?.checkout && 'it has just been checked out';
}

function whyCheckoutIsBusy(checkout: string): string | undefined {
  const operation = operationInProgress(gitDirOf(checkout));
  return operation && `a git ${operation} is in progress in ${checkout}`;
}

function gitDirOf(checkout: string): string {
  const pointer = /^gitdir: (.+)/.exec(readText(join(checkout, '.git')) ?? '')?.[1];
  return resolve(checkout, pointer ?? '.git');
}

async function moveFreeBranch({ git }: Repository, { branch, from, to }: FastForward): Promise<void> {
  await git.run(['update-ref', '-m', 'supervise: follow', `refs/heads/${branch}`, to, from ?? '']);
}

async function moveCheckout(repository: Repository, git: Git, request: FastForward): Promise<void> {
  const { branch, from, to, isHeld } = request;
  const waitMs = isHeld ? 0 : INDEX_LOCK_WAIT_MS;
  const index = join(gitDirOf(git.cwd), 'index');
  const stamp = request.indexStamp ?? indexStamp(git.cwd);
  const fastForward = async (expected: string): Promise<void> => {
    const written = await retryWhileIndexLocked(waitMs, () =>
      git.script('fast-forward', FAST_FORWARD, [branch, to, from ?? '', index, expected]),
    );
    await syncAllToDisk(fields(written).map((path) => join(git.cwd, path)));
  };
  try {
    await fastForward(stamp);
  } catch (error) {
    if (!(error instanceof GitError) || error.exitCode !== 1 || isIndexLocked(error)) throw error;
    const plans = await dirtyPlanFiles(repository, git, request);
    const others = filesInTheWay(error).filter((path) => !plans.some((plan) => plan.path === path));
    const same = others.length > 0 ? await filesAlreadyThere(git, from, to, others) : [];
    const files = [
      ...plans,
      ...same.map(({ path, before, incoming }) => ({
        path,
        before: before ?? noEntry(to),
        incoming,
        after: incoming,
      })),
    ];
    if (files.length === 0) throw error;
    if (indexStamp(git.cwd) !== stamp) throw new GitError('fast-forward', INDEX_CHANGED, HAS_CHANGED);
    // Git leaves a working file alone when the index already holds what is coming.
    await setIndex(git, files, 'incoming');
    try {
      await fastForward(indexStamp(git.cwd));
    } catch (again) {
      await setIndex(git, files, 'before');
      throw again;
    }
    await setIndex(git, files, 'after');
  }
}

/** Index entries of one file, each as `mode id`. */
interface DirtyFile {
  path: string;
  before: string;
  incoming: string;
  after: string;
}

async function dirtyPlanFiles(repository: Repository, git: Git, request: FastForward): Promise<DirtyFile[]> {
  const dirty: DirtyFile[] = [];
  for (const [path, edit] of request.editors) {
    const status = await git.run([
      '--literal-pathspecs',
      'status',
      '--porcelain=2',
      '-z',
      '-uall',
      '--',
      path,
    ]);
    const [kind, states = '..', , , mode, , , staged] = fields(status)[0]?.split(' ') ?? [];
    const blob = kind === '1' || kind === '?' ? await readBlob(git, request.to, path) : undefined;
    if (!blob) continue;

    const incoming = `${blob.mode} ${blob.id}`;
    const isIndexed = kind === '1' && mode !== '000000' && staged !== undefined;
    const before = isIndexed ? `${mode} ${staged}` : noEntry(blob.id);
    let after = incoming;
    if (isIndexed && !states.startsWith('.')) {
      await saveAside(repository, 'staged', staged);
      after = `${mode} ${await writeObject(git, edit(await readObject(git, staged)))}`;
    }
    dirty.push({ path, before, incoming, after });
  }
  return dirty;
}

async function setIndex(
  git: Git,
  files: DirtyFile[],
  version: 'before' | 'incoming' | 'after',
): Promise<void> {
  const input = files.map((file) => `${file[version]}\t${file.path}\0`).join('');
  await retryWhileIndexLocked(INDEX_LOCK_WAIT_MS, () =>
    git.run(['update-index', '-z', '--index-info'], { input }),
  );
}

async function retryWhileIndexLocked(waitMs: number, step: () => Promise<string>): Promise<string> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (!isIndexLocked(error) || performance.now() >= deadline) throw error;
      await sleep(RETRY_MS);
    }
  }
}

function isIndexLocked(error: unknown): boolean {
  return error instanceof GitError && error.stderr.includes('index.lock');
}

/** Git lists them on lines of their own, after a tab. */
function filesInTheWay(error: unknown): string[] {
  const stderr = error instanceof GitError ? error.stderr : '';
  return [...stderr.matchAll(/^\t(.+)$/gm)].map(([, file = '']) => file);
}

function plainReason(error: GitError): string {
  if (isIndexLocked(error)) return INDEX_IS_LOCKED;
  const files = filesInTheWay(error);
  return oneLine(
    files.length > 0 ? `uncommitted changes to ${files.join(', ')} are in the way` : error.stderr,
    300,
  );
}
