import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseObject } from '../../agents/json-objects.js';
import { listOf, oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { MAX_LISTED_FILES } from '../../core/attempts/outcome.js';
import type { Submission } from '../../core/owner/events.js';
import type { ItemState } from '../../core/plan/state.js';
import { formatCommand, itemCommand } from '../../core/run/remedy.js';
import type { State } from '../../core/state.js';
import { findLeftoverMarkers } from '../../git/conflicted-merge.js';
import { findCopies } from '../../git/copies.js';
import { mergeTrees } from '../../git/merge.js';
import { ATTEMPT_REFS } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { operationInProgress } from '../../git/repository.js';
import { fingerprint, snapshot } from '../../git/snapshot.js';
import { Worktree } from '../../git/worktree.js';
import { describeWork } from '../attempts/work/wording.js';
import type { Project } from '../startup/project.js';
import { readIfPresent } from '../storage/files.js';
import type { Paths } from '../storage/paths.js';
import { foldersIn } from '../worktrees/foreign-pool.js';
import { takenPath } from '../worktrees/lease.js';

const recordSchema = z.object({
  /** The last attempt that the item had had when the folder was filled. */
  lastAttempt: z.number(),
  /** The earlier work that was merged in with conflicts. */
  conflicted: z.string().optional(),
  /** The tree of its files when it was filled or last submitted, which is when refs held all of them. */
  saved: z.string().optional(),
});

export interface TakenFolder {
  path: string;
  /** What it started from. `own`: the user's files from an earlier `take`. */
  holds: 'nothing' | 'work' | 'own';
  /** Files in which the work conflicts with the green tip, and which hold conflict markers. */
  conflicts: string[];
  /** An earlier folder of the user's, which was moved out of the way. */
  setAside?: string;
}

/** The folder in which the user finishes an item: the green tip, with the item's work as uncommitted changes. */
export async function openTakenFolder(
  { repository, paths }: Project,
  state: State,
  { item, attempts }: ItemState,
): Promise<TakenFolder> {
  const path = takenPath(paths, state.run.id, item.id);
  const found = Worktree.find(repository, path);
  const record = found && readRecord(found);
  const newest = attempts.findLast(({ work, kind }) => work && kind !== 'submit');
  if (record && record.lastAttempt >= (newest?.id ?? 0)) return { path, holds: 'own', conflicts: [] };

  // An agent has worked on the item since the user last had it.
  const setAside = found && `${path}.kept-${Date.now()}`;
  if (setAside) await repository.git.run(['worktree', 'move', '--force', path, setAside]);
  const base = state.line.commit;
  const worktree = await Worktree.create(repository, path, base);
  await worktree.resetForUser(base);
  const work = newest?.work && (await repository.git.commitOf(newest.work.commit));
  const merge = work === undefined ? undefined : await mergeTrees(repository.git, base, work);
  if (merge) await worktree.git.run(['read-tree', '-u', '--reset', merge.tree]);
  const conflicts = merge?.conflicts ?? [];
  writeRecord(worktree, {
    lastAttempt: attempts.at(-1)?.id ?? 0,
    conflicted: conflicts.length > 0 ? work : undefined,
    saved: await fingerprint(worktree),
  });
  return { path, holds: merge ? 'work' : 'nothing', conflicts, setAside };
}

/** Puts all that is in the folder, committed or not, on a ref. The folder stays as it is, but for its index. */
export async function saveTakenFolder(
  project: Project,
  state: State,
  itemState: ItemState,
): Promise<Submission> {
  const { repository, paths, settings } = project;
  const { item, attempts } = itemState;
  const folder = await findTakenFolder(repository, paths, state, itemState);
  if (!folder)
    throw new UserError(
      `you have no folder for ${item.id}`,
      `Get one with: ${formatCommand(itemCommand('take', item.id))}`,
    );
  const { worktree, base } = folder;
  const operation = operationInProgress(worktree.gitDir);
  if (operation)
    throw new UserError(
      `a git ${operation} is in progress in ${worktree.path}`,
      'Finish or abort it, then submit again.',
    );

  const copies = new Set(await findCopies(repository, settings.copy));
  const saved = await snapshot(worktree, {
    base,
    ref: `${ATTEMPT_REFS}/${state.run.id}/submitted-${Date.now()}`,
    message: `A person's work on ${oneLine(item.id)}\n`,
    isGuarded: (path) => path === state.plan.path,
    isForeign: (path, isNew) => isNew && copies.has(path),
    landsOutsideLinks: true,
    landsClones: true,
  });
  const theirs = readRecord(worktree)?.conflicted;
  const markers =
    theirs && saved.work
      ? await findLeftoverMarkers(worktree.git, { ours: base, theirs, resolved: saved.work.commit })
      : [];
  if (markers.length > 0)
    throw new UserError(`a conflict marker is left at ${listOf(markers)}`, 'Edit it out, then submit again.');
  const record = readRecord(worktree);
  if (record) writeRecord(worktree, { ...record, saved: await fingerprint(worktree) });
  const agents = attempts.findLast(({ kind, work }) => kind === 'work' && work);
  const own = describeWork(undefined, saved);
  return {
    base,
    work: saved.work && { ...saved.work, files: saved.files.slice(0, MAX_LISTED_FILES) },
    summary: own.summary,
    wording: own.wording ?? agents?.wording,
  };
}

/** The folders of items that the user no longer holds, in which nothing has changed since their files were on refs. */
export async function spentTakenFolders(
  repository: Repository,
  paths: Paths,
  state: State,
): Promise<string[]> {
  const inUse = [...state.plan.backlog].flatMap(({ item, isTaken }) =>
    isTaken ? takenPath(paths, state.run.id, item.id) : [],
  );
  const spent: string[] = [];
  for (const path of foldersIn(paths.conflicts)) {
    const worktree = inUse.includes(path) ? undefined : Worktree.find(repository, path);
    const saved = worktree && readRecord(worktree)?.saved;
    if (worktree && saved && saved === (await fingerprint(worktree))) spent.push(path);
  }
  return spent;
}

/** The folder of an item that the user holds, and the commit of the green line that it stands on. */
export async function findTakenFolder(
  repository: Repository,
  paths: Paths,
  state: State,
  { item, isTaken }: ItemState,
): Promise<{ worktree: Worktree; base: string } | undefined> {
  const worktree = isTaken ? Worktree.find(repository, takenPath(paths, state.run.id, item.id)) : undefined;
  // The user may have merged or rebased onto a later green tip.
  return worktree && { worktree, base: await worktree.git.run(['merge-base', 'HEAD', state.line.commit]) };
}

function readRecord(worktree: Worktree): z.infer<typeof recordSchema> | undefined {
  const text = readIfPresent(recordPath(worktree))?.toString();
  return recordSchema.safeParse(text && parseObject(text)).data;
}

function writeRecord(worktree: Worktree, record: z.infer<typeof recordSchema>): void {
  writeFileSync(recordPath(worktree), JSON.stringify(record), { flush: true });
}

function recordPath({ gitDir }: Worktree): string {
  return join(gitDir, 'supervise-taken.json');
}
