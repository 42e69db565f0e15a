import { join } from 'node:path';
import { prefixesOf } from '../../base/path-globs.js';
import type { Worktree } from '../../git/worktree.js';
import type { AgentContext } from '../agents/context.js';
import { loopNotesIn } from '../attempts/work/notes.js';
import type { Reads } from './access-times.js';
import { copyInto, isTrueCopy } from './copies.js';
import { type Checkout, whyStale } from './setup.js';
import { SetupRecord } from './setup-record.js';
import { type Entry, Keep, stampOf, statsOf, sweep } from './untracked.js';

export interface CleanRequest {
  worktree: Worktree;
  commit: string;
  /** As `Worktree.checkOut` lists them. */
  untracked: string[];
  /** In a loop, the copies and the notes are the agent's own, and stay as it left them. */
  keepsCopies?: boolean;
  /** No job has run in it since it was set up for this commit, so the set-up's output need not be looked through. */
  isUnused?: boolean;
}

export interface Cleaned extends Checkout {
  /** The paths that stayed because of `keep`. */
  kept: string[];
  /** The last set-up, if all that it made is in place and serves this commit. */
  record?: SetupRecord;
  /** If there was one that does not. */
  stale?: { reason: string; reads?: Reads };
}

/** Leaves nothing untracked in a worktree but its copies, `keep`, and the outputs of a set-up that serves its commit. */
export async function clean(context: AgentContext, request: CleanRequest): Promise<Cleaned> {
  const { worktree, commit, keepsCopies } = request;
  const { repository, settings } = context;
  const untracked = { root: worktree.path, paths: request.untracked };
  const keep = new Keep(keepsCopies ? [...settings.keep, ...loopNotesIn(settings.folder)] : settings.keep);
  const copies = untrackedAmong(context.copies, request);
  const checkout = { worktree, commit, copies };
  const isCopy = ({ path }: Entry): boolean =>
    copies.has(path) && (keepsCopies === true || isTrueCopy(repository.root, worktree.path, path));
  const copyMissing = (except: string[]): Promise<void> => {
    const skipped = new Set(except);
    const missing = [...copies].filter((path) => !skipped.has(path) && !statsOf(join(worktree.path, path)));
    return copyInto(repository.root, worktree.path, missing);
  };

  const record = SetupRecord.read(worktree);
  let reason = record && (await whyStale(context, checkout, record.facts));
  if (record && reason === undefined) {
    if (request.isUnused && [...copies].every((path) => isTrueCopy(repository.root, worktree.path, path))) {
      record.reapply();
      return { ...checkout, kept: [], record };
    }
    const unseen = new Map(record.outputs);
    const kept = await sweep(untracked, keep, (entry) => {
      const isOwnCopy = keepsCopies === true && copies.has(entry.path);
      return (
        ((isOwnCopy || unseen.get(entry.path) === stampOf(entry)) && unseen.delete(entry.path)) ||
        isCopy(entry)
      );
    });
    // A folder that the set-up made is no longer listed once the commit tracks a file in it.
    const [damaged] = [...unseen].find(([path, stamp]) => !isFolder(worktree, path, stamp)) ?? [];
    if (damaged === undefined) {
      await copyMissing(record.facts.changedCopies);
      record.reapply();
      return { ...checkout, kept, record };
    }
    reason = `${damaged}, which it made, was changed or removed`;
  }

  if (record) SetupRecord.remove(worktree);
  const kept = await sweep(untracked, keep, isCopy);
  await copyMissing([]);
  return {
    ...checkout,
    kept,
    stale: reason === undefined ? undefined : { reason, reads: record?.facts.reads },
  };
}

/** A file that the commit tracks is never overwritten by a copy. */
function untrackedAmong(paths: Set<string>, { worktree, untracked }: CleanRequest): Set<string> {
  const listed = new Set(untracked.map((path) => path.replace(/\/$/, '')));
  const isUntracked = (path: string): boolean =>
    prefixesOf(path).some((prefix) => listed.has(prefix)) || !statsOf(join(worktree.path, path));
  return new Set([...paths].filter(isUntracked));
}

function isFolder(worktree: Worktree, path: string, stamp: string): boolean {
  return stamp === 'folder' && statsOf(join(worktree.path, path))?.isDirectory() === true;
}
