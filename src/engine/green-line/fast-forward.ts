import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { writeDurably } from '../../base/durable.js';
import { listOf } from '../../base/text.js';
import { nextTargetCommit } from '../../core/green-line/queries.js';
import type { State } from '../../core/state.js';
import type { Refusal } from '../../git/follow.js';
import { type FastForward, followLine, inCheckout, indexStamp } from '../../git/follow.js';
import { GitError } from '../../git/git.js';
import { mendCheckout } from '../../git/half-checkout.js';
import { readBranches } from '../../git/refs.js';
import { operationInProgress, type Repository, readText } from '../../git/repository.js';
import { clearStaleLocks, fastForwardLocks } from '../recovery/locks.js';
import type { Paths } from '../storage/paths.js';

const MAX_TRIES = 5;

const intentSchema = z.object({ branch: z.string(), from: z.string().nullable(), to: z.string() });

/**
 * Moves the target. Until all of that is on disk, a note says so: with it, files that git left half written can be
 * told from the user's. `findObstacle` is asked at the last moment. On failure it returns the reason.
 */
export async function fastForward(
  repository: Repository,
  paths: Paths,
  request: FastForward,
  findObstacle: () => Promise<string | undefined>,
): Promise<string | undefined> {
  const { branch, from, to } = request;
  await settleFastForward(repository, paths);
  if (isFastForwardUnfinished(paths))
    return 'a git command holds a lock that an unfinished fast-forward needs';
  await writeDurably(intentFile(paths), JSON.stringify({ branch, from, to }));
  let refusal: Refusal | undefined;
  for (let tries = 0; tries === 0 || (refusal?.isWorthRetrying && tries < MAX_TRIES); tries++) {
    const stamp = request.checkout && indexStamp(request.checkout);
    const reason = await findObstacle();
    refusal = reason
      ? { reason, mayHaveBegun: false }
      : await followLine(repository, { ...request, indexStamp: stamp });
  }
  if (refusal?.mayHaveBegun) await settleFastForward(repository, paths);
  else rmSync(intentFile(paths));
  return refusal?.reason;
}

/** For a supervisor that died with the target about to follow, and left a locked index but no note. */
export async function assumeFastForward(
  repository: Repository,
  paths: Paths,
  state: State,
): Promise<string[]> {
  const { name: branch, commit: from, held } = state.target;
  const to = nextTargetCommit(state);
  const isLocked = existsSync(join(repository.gitDir, 'index.lock'));
  if (to === undefined || held || state.run.ended || !isLocked || isFastForwardUnfinished(paths)) return [];
  await writeDurably(intentFile(paths), JSON.stringify({ branch, from, to }));
  return settleFastForward(repository, paths);
}

export function isFastForwardUnfinished(paths: Paths): boolean {
  return existsSync(intentFile(paths));
}

/**
 * After a fast-forward that was cut short, makes the checkout match its branch again, whether that has moved or
 * not. The target then follows as usual. Returns what it did.
 */
export async function settleFastForward(repository: Repository, paths: Paths): Promise<string[]> {
  if (!isFastForwardUnfinished(paths)) return [];
  try {
    const mended = await mendTarget(repository, readIntent(paths));
    if (mended === undefined) return [];
    rmSync(intentFile(paths));
    return mended.length > 0
      ? [`A fast-forward was cut short. Mended ${listOf(mended)} in your checkout`]
      : [];
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    // The files that are still in the way are named when the target tries to follow.
    rmSync(intentFile(paths));
    return [`A fast-forward was cut short, and your checkout could not be mended: ${error.stderr}`];
  }
}

/** Undefined while a live git may hold one of the locks. */
async function mendTarget(
  repository: Repository,
  intent: z.infer<typeof intentSchema> | undefined,
): Promise<string[] | undefined> {
  if (!intent) return [];
  const { branch, from, to } = intent;
  const target = (await readBranches(repository, [branch])).get(branch);
  // Git does not say where a branch with no commit is checked out.
  const checkout = target ? target.checkout : repository.root;
  const git = inCheckout(repository, checkout ?? repository.root);
  const gitDir = await git.run(['rev-parse', '--absolute-git-dir']);
  const locks = fastForwardLocks(repository, gitDir, branch).slice(checkout === undefined ? -1 : 0);
  await clearStaleLocks(repository, locks);
  if (locks.some((lock) => existsSync(lock))) return undefined;

  const head = target?.commit ?? null;
  const isAsLeft = checkout !== undefined && (head === from || head === to) && !operationInProgress(gitDir);
  return isAsLeft ? mendCheckout(git, from, to, head) : [];
}

function readIntent(paths: Paths): z.infer<typeof intentSchema> | undefined {
  try {
    return intentSchema.parse(JSON.parse(readText(intentFile(paths)) ?? ''));
  } catch {
    return undefined;
  }
}

function intentFile({ store }: Paths): string {
  return join(store, 'fast-forward.json');
}
