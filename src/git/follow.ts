import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '../base/text.js';
import { readBlob, readObject, writeObject } from './blobs.js';
import { fields, type Git, GitError } from './git.js';
import { saveAside } from './refs.js';
import { isBranchInUse, type Repository } from './repository.js';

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
}

/** An editor that polls `git status` locks the index for a moment. */
const INDEX_LOCK_WAIT_MS = 3000;
const RETRY_MS = 50;

/** Without the last two flags, git overwrites ignored files and may leave a stash's conflicts behind. */
const FAST_FORWARD = `
[ "$(git symbolic-ref --quiet HEAD)" = "refs/heads/$1" ] || { echo "the checkout has left $1" >&2; exit 1; }
[ "$(git rev-parse --quiet --verify HEAD)" = "$3" ] || { echo "$1 has just moved" >&2; exit 1; }
exec git merge --quiet --ff-only --no-squash --no-verify-signatures --no-autostash --no-overwrite-ignore "$2"`;

/** Fast-forwards the target. On failure it returns the reason, and has changed nothing. */
export async function followLine(repository: Repository, request: FastForward): Promise<string | undefined> {
  try {
    if (request.checkout === undefined) return await moveFreeBranch(repository, request);
    await moveCheckout(repository, repository.git.in(request.checkout), request);
    return undefined;
  } catch (error) {
    if (error instanceof GitError) return plainReason(error);
    throw error;
  }
}

async function moveFreeBranch(
  repository: Repository,
  { branch, from, to }: FastForward,
): Promise<string | undefined> {
  if (isBranchInUse(repository, branch)) return 'it is being rebased or bisected';
  await repository.git.run(['update-ref', '-m', 'supervise: follow', `refs/heads/${branch}`, to, from ?? '']);
  return undefined;
}

async function moveCheckout(repository: Repository, git: Git, request: FastForward): Promise<void> {
  const { branch, from, to, isHeld } = request;
  const waitMs = isHeld ? 0 : INDEX_LOCK_WAIT_MS;
  const fastForward = (): Promise<unknown> =>
    retryWhileIndexLocked(waitMs, () => git.script('fast-forward', FAST_FORWARD, [branch, to, from ?? '']));
  try {
    await fastForward();
  } catch (error) {
    if (isIndexLocked(error)) throw error;
    const files = await dirtyPlanFiles(repository, git, request);
    if (files.length === 0) throw error;
    // Git leaves a working file alone when the index already holds what is coming.
    await setIndex(git, files, 'incoming');
    try {
      await fastForward();
    } catch (again) {
      await setIndex(git, files, 'before');
      throw again;
    }
    await setIndex(git, files, 'after');
  }
}

/** Index entries of one file, each as `mode id`. */
interface DirtyPlanFile {
  path: string;
  before: string;
  incoming: string;
  after: string;
}

async function dirtyPlanFiles(
  repository: Repository,
  git: Git,
  request: FastForward,
): Promise<DirtyPlanFile[]> {
  const dirty: DirtyPlanFile[] = [];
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
    const before = isIndexed ? `${mode} ${staged}` : `0 ${'0'.repeat(blob.id.length)}`;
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
  files: DirtyPlanFile[],
  version: 'before' | 'incoming' | 'after',
): Promise<void> {
  const input = files.map((file) => `${file[version]}\t${file.path}\0`).join('');
  await retryWhileIndexLocked(INDEX_LOCK_WAIT_MS, () =>
    git.run(['update-index', '-z', '--index-info'], { input }),
  );
}

async function retryWhileIndexLocked(waitMs: number, step: () => Promise<unknown>): Promise<unknown> {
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

/** Git lists the files in the way on lines of their own, after a tab. */
function plainReason(error: GitError): string {
  if (isIndexLocked(error)) return 'another git command holds index.lock, or died and left it behind';
  const { stderr } = error;
  const files = [...stderr.matchAll(/^\t(.+)$/gm)].map(([, file]) => file);
  return oneLine(
    files.length > 0 ? `uncommitted changes to ${files.join(', ')} are in the way` : stderr,
    300,
  );
}
