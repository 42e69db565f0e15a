import { inert, oneLine, plural } from '../../base/text.js';
import { acquireLock } from '../../engine/control/lock.js';
import { readJournal } from '../../engine/journal/journal.js';
import { outlivePredecessor } from '../../engine/startup/previous-supervisor.js';
import { openProject } from '../../engine/startup/project.js';
import { explainDiskFull } from '../../engine/storage/disk.js';
import { findRemains, removeRemains } from '../../engine/worktrees/leftovers.js';
import { inheritedEnvironment } from '../../process/environment.js';

interface CleanFlags {
  yes?: boolean;
  config?: string;
}

export async function clean(flags: CleanFlags): Promise<void> {
  try {
    await cleanUnderLock(flags);
  } catch (error) {
    throw explainDiskFull(error);
  }
}

async function cleanUnderLock({ yes, config }: CleanFlags): Promise<void> {
  const { repository, paths } = await openProject({
    cwd: process.cwd(),
    env: inheritedEnvironment(),
    flags: { config },
  });
  const lock = acquireLock(paths.store);
  try {
    await outlivePredecessor(repository, paths);
    const remains = await findRemains(repository, paths, readJournal(paths.journal));
    const unlanded = remains.filter((remain) => remain.unlanded !== undefined);
    if (unlanded.length > 0) console.log('Work that has not landed:');
    for (const { name, unlanded: what = '' } of unlanded) console.log(`  ${inert(name)}  (${oneLine(what)})`);

    const doomed = remains.filter((remain) => yes || (remain.unlanded === undefined && !remain.isNeeded));
    await removeRemains(repository, paths, doomed);
    const refs = doomed.filter(({ kind }) => kind === 'ref').length;
    console.log(`Removed ${plural(doomed.length - refs, 'folder')} and ${plural(refs, 'ref')}.`);
    if (doomed.length === remains.length) return;
    const kept = [
      unlanded.length > 0 && 'that work',
      remains.some(({ isNeeded }) => isNeeded) && 'the unfinished run',
    ];
    console.log(`Kept ${kept.filter(Boolean).join(' and ')}. To remove all of it: supervise clean --yes`);
  } finally {
    lock.release();
  }
}
