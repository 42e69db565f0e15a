import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { looksCutShort, writeDurably } from '../../base/durable.js';
import { entriesOf, isUnreadableRef, isWhole } from '../../git/damage.js';
import { linkedWorktrees, type Repository, readText } from '../../git/repository.js';
import { WorktreeMarks } from '../../git/worktree-marks.js';
import type { Paths } from '../storage/paths.js';
import { isForeignPool } from '../worktrees/foreign-pool.js';
import { parseWorktreeName } from '../worktrees/lease.js';

/** Git names a record after its folder, and adds a number if that name is taken. */
const FLEET_RECORD = /^(?:(?:worker|gate|trial)-\d+|gate-doctor\d*|(?:conflict|taken)-\w{12}\d*)$/;

/** Git's records of the fleet's worktrees that have lost a file's contents. Most of git fails on one of these. */
export function damagedRecords({ commonDir }: Repository): string[] {
  const records = join(commonDir, 'worktrees');
  return entriesOf(records)
    .filter((name) => FLEET_RECORD.test(name))
    .map((name) => join(records, name))
    .filter(
      (record) =>
        isUnreadableRef(join(record, 'HEAD')) ||
        ['gitdir', 'commondir'].some((file) => looksCutShort(join(record, file))) ||
        (!isUsers(record) && looksCutShort(join(record, 'index'))),
    );
}

/** The fleet's worktrees that are in use, with their marks. */
export function pooledWorktrees(
  repository: Repository,
  { workers, gates }: Paths,
): { path: string; gitDir: string; marks: WorktreeMarks }[] {
  return linkedWorktrees(repository)
    .filter(({ path }) => parseWorktreeName(basename(path))?.isSetAside === false)
    .map((linked) => ({ ...linked, marks: new WorktreeMarks(linked.gitDir) }))
    .filter(({ path, marks }) => [workers, gates].includes(dirname(path)) || marks.lastWork() !== undefined);
}

/** Makes git able to find each record's worktree again, and forgets a record whose worktree is unknown. */
export async function restorePointers(
  records: string[],
  { workers, gates, conflicts }: Paths,
): Promise<void> {
  for (const record of records) {
    await writeDurably(join(record, 'commondir'), '../..\n');
    if (!looksCutShort(join(record, 'gitdir'))) continue;
    const path = [workers, gates, conflicts].map((pool) => join(pool, basename(record))).find(existsSync);
    // A folder that is on no record is moved aside, not deleted, when its place is next needed.
    if (path === undefined) rmSync(record, { recursive: true, force: true });
    else await writeDurably(join(record, 'gitdir'), `${join(path, '.git')}\n`);
  }
}

/** Points each HEAD that leads nowhere at `commit`. An attempt's base is in the worktree's marks. */
export async function restoreHeads(repository: Repository, paths: Paths, commit: string): Promise<void> {
  const records = new Set([
    ...damagedRecords(repository),
    ...pooledWorktrees(repository, paths).map(({ gitDir }) => gitDir),
  ]);
  for (const record of records) {
    const head = join(record, 'HEAD');
    const text = readText(head);
    if (text === undefined) continue;
    if (isUnreadableRef(head) || !(text.startsWith('ref: ') || (await isWhole(repository.git, text, commit))))
      await writeDurably(head, `${commit}\n`, '.lock');
  }
}

/** A copy of a repository has records of the original's worktrees. Returns how many it forgot. */
export function forgetForeignWorktrees(repository: Repository): number {
  const records = linkedWorktrees(repository).filter(({ path }) => parseWorktreeName(basename(path)));
  const pools = [...new Set(records.map(({ path }) => dirname(path)))];
  const foreignPools = pools.filter((pool) => isForeignPool(repository, pool));
  const foreign = records.filter(({ path }) => foreignPools.includes(dirname(path)));
  for (const { gitDir } of foreign) rmSync(gitDir, { recursive: true, force: true });
  return foreign.length;
}

/** The user works there, and its index holds their choices. */
function isUsers(record: string): boolean {
  return /^(conflict|taken)-/.test(basename(record));
}
