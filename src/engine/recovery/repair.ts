import { appendFileSync, existsSync, rmSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { looksCutShort, syncToDisk, writeDurably } from '../../base/durable.js';
import { plural } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Event } from '../../core/events.js';
import { fold } from '../../core/fold.js';
import type { State } from '../../core/state.js';
import { cutObjects, isWhole } from '../../git/damage.js';
import { type Repository, readText } from '../../git/repository.js';
import { bootId } from '../../process/boot.js';
import { isFastForwardUnfinished, settleFastForward } from '../green-line/fast-forward.js';
import { JournalWriter, readFromStart, readJournal } from '../journal/journal.js';
import type { Paths } from '../storage/paths.js';
import { clearStaleLocks, fleetRefLocks } from './locks.js';
import { dropRefsToLostObjects, restoreRefs, unreadableRefs } from './refs.js';
import {
  damagedRecords,
  forgetForeignWorktrees,
  pooledWorktrees,
  restoreHeads,
  restorePointers,
} from './worktree-records.js';

/** An object that was written this long before a start may not have reached the disk by then. */
const WRITE_BACK_MS = 10 * 60_000;

interface Damage {
  objects: string[];
  refs: string[];
  records: string[];
  /** Data that was not synced may be gone: the machine has restarted, or some of it is seen to be. */
  mayHaveLostData: boolean;
}

/** Whether reading the branches and the plan has to wait for `repairRepository`. It changes nothing. */
export function needsRepair(repository: Repository, paths: Paths): boolean {
  return (
    existsSync(paths.store) &&
    (isFastForwardUnfinished(paths) || findDamage(repository, paths).mayHaveLostData)
  );
}

/** Whether git would fail on a ref or a worktree's record that a start repairs. */
export function hasVisibleDamage(repository: Repository, paths: Paths): boolean {
  return (
    existsSync(paths.store) &&
    unreadableRefs(repository, readFromStart(paths.journal, 'target')).length +
      damagedRecords(repository).length >
      0
  );
}

/**
 * Mends what a crash or a power cut left in the fleet's part of the repository. It can be cut short itself at any
 * point. The caller holds the repository's lock, and no git of an earlier supervisor is left.
 */
export async function repairRepository(repository: Repository, paths: Paths): Promise<void> {
  const foreign = forgetForeignWorktrees(repository);
  if (foreign > 0)
    noteRepairs(paths, [
      'This repository is a copy. The worktrees of the original, and the work in them, stay with it',
    ]);
  const locks = await clearStaleLocks(repository, fleetRefLocks(repository));
  noteRepairs(
    paths,
    locks.map((lock) => `Removed ${relative(repository.commonDir, lock)}, which a dead git left`),
  );
  const damage = findDamage(repository, paths);
  if (damage.mayHaveLostData) await repairLostData(repository, paths, damage);
  noteRepairs(paths, await settleFastForward(repository, paths));
  await writeDurably(bootFile(paths), bootId());
}

/** Keeps warnings for the run, which may be opened by another process. */
export function noteRepairs(paths: Paths, notes: string[]): void {
  if (notes.length > 0) appendFileSync(notesFile(paths), `${notes.join('\n')}\n`);
}

export function takeRepairNotes(paths: Paths): string[] {
  const notes = readText(notesFile(paths))?.split(/[\n\0]+/) ?? [];
  rmSync(notesFile(paths), { force: true });
  return notes.filter(Boolean);
}

function findDamage(repository: Repository, paths: Paths): Damage {
  const lastStartMs = statSync(bootFile(paths), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const objects = cutObjects(repository, Math.min(lastStartMs, Date.now()) - WRITE_BACK_MS);
  const refs = unreadableRefs(repository, readFromStart(paths.journal, 'target'));
  const records = damagedRecords(repository);
  const hasRestarted = (readText(bootFile(paths)) ?? bootId()) !== bootId();
  const isSeen = objects.length + refs.length + records.length > 0 || looksCutShort(paths.journal);
  return { objects, refs, records, mayHaveLostData: hasRestarted || isSeen };
}

async function repairLostData(
  repository: Repository,
  paths: Paths,
  { objects, refs, records }: Damage,
): Promise<void> {
  // From here on the evidence is removed. This stands in for it until the repair is complete.
  await writeDurably(bootFile(paths), 'repairing');
  await restorePointers(records, paths);
  if (records.length > 0)
    noteRepairs(paths, [
      `Wrote git's record of ${plural(records.length, 'worktree')} again, which had lost data`,
    ]);
  for (const { gitDir, marks } of pooledWorktrees(repository, paths)) {
    marks.isSuspect = true;
    rmSync(join(gitDir, 'index'), { force: true });
    await syncToDisk(gitDir);
  }
  for (const object of objects) rmSync(object, { force: true });
  if (objects.length > 0)
    noteRepairs(paths, [
      `Removed ${plural(objects.length, 'git object')} that had lost all or part of the data`,
    ]);

  const journal = readJournal(paths.journal);
  const state = fold(journal.events);
  noteRepairs(paths, await restoreRefs(repository, refs, state));
  const sound = await soundCommit(repository, state);
  if (sound === undefined) return;
  await restoreHeads(repository, paths, sound);
  noteRepairs(paths, await dropRefsToLostObjects(repository, sound));
  if (!existsSync(paths.journal)) return;
  if (!state)
    noteRepairs(paths, [
      `${paths.journal} is lost, so a new run begins from the plan's ticks, with its budgets at zero`,
    ]);
  else if (looksCutShort(paths.journal))
    noteRepairs(paths, [`${paths.journal} ended in zeros, as after a power cut. Its last events are lost`]);

  const events =
    state && state.run.ended?.state !== 'achieved' ? await lossesOf(repository, paths, state, sound) : [];
  const writer = new JournalWriter(paths.journal, journal.wholeBytes);
  if (events.length > 0)
    writer.append(
      [{ type: 'journal-opened' } as const, ...events].map((event) => ({ ...event, at: Date.now() })),
    );
  writer.close();
}

/** The target's commit, which all else is measured against. Undefined in a repository that has no commit. */
async function soundCommit({ git }: Repository, state: State | undefined): Promise<string | undefined> {
  const resolve = (name: string): Promise<string | undefined> =>
    git.runOrUndefined(['rev-parse', '--quiet', '--verify', name]);
  const commit =
    (state && (await resolve(`refs/heads/${state.target.name}`))) ??
    (await resolve('HEAD')) ??
    state?.run.base;
  if (commit === undefined || (await isWhole(git, commit, undefined))) return commit;
  throw new UserError(
    `part of the commit ${commit}, which ${state?.target.name ?? 'HEAD'} points at, is lost`,
    'Fetch it again, or move the branch to the last commit in `git reflog` that `git fsck` finds whole.',
  );
}

/** Tells the run of the commits that it counts on, and that are no longer whole. */
async function lossesOf(repository: Repository, paths: Paths, state: State, sound: string): Promise<Event[]> {
  const { git } = repository;
  if (!(await isWhole(git, state.line.commit, sound))) {
    noteRepairs(paths, ['Part of the green line is lost, so a new run starts from the target']);
    return [{ type: 'run-abandoned' }];
  }
  const events: Event[] = [];
  for (const { id, item, work } of state.attempts.byId.values()) {
    if (!work || state.plan.items.get(item)?.landed || (await isWhole(git, work.commit, sound))) continue;
    events.push({ type: 'work-lost', attempt: id });
    for (const { marks } of pooledWorktrees(repository, paths))
      if (marks.lastWork()?.ref === work.ref) marks.noteSaveLost();
  }
  return events;
}

/** Says in which boot of the machine the repository was last found sound. */
function bootFile({ store }: Paths): string {
  return join(store, 'boot');
}

function notesFile({ store }: Paths): string {
  return join(store, 'repairs');
}
