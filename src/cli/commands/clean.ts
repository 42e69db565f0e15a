import { oneLine, plural, stripControlCodes } from '../../base/text.js';
import { acquireLock } from '../../engine/control/lock.js';
import { readJournal } from '../../engine/journal/journal.js';
import { cleanUpPreviousSupervisor } from '../../engine/startup/previous-supervisor.js';
import { openProject } from '../../engine/startup/project.js';
import { explainDiskFull } from '../../engine/storage/disk.js';
import { findLeftovers, removeLeftovers } from '../../engine/worktrees/leftovers.js';
import { inheritedEnvironment } from '../../process/environment.js';

interface CleanFlags {
  yes?: boolean;
  history?: boolean;
  dryRun?: boolean;
  config?: string;
}

export async function clean(flags: CleanFlags): Promise<void> {
  try {
    await cleanUnderLock(flags);
  } catch (error) {
    throw explainDiskFull(error);
  }
}

async function cleanUnderLock({ yes, history, dryRun, config }: CleanFlags): Promise<void> {
  const { repository, paths } = await openProject({
    cwd: process.cwd(),
    env: inheritedEnvironment(),
    flags: { config },
  });
  const lock = acquireLock(paths.store);
  try {
    if (!dryRun) await cleanUpPreviousSupervisor(repository, paths);
    const leftovers = await findLeftovers(repository, paths, readJournal(paths.journal));
    const unlanded = leftovers.filter((leftover) => leftover.unlanded !== undefined);
    if (unlanded.length > 0) console.log('Work that has not landed:');
    for (const { name, unlanded: what = '' } of unlanded)
      console.log(`  ${stripControlCodes(name)}  (${oneLine(what)})`);

    const toRemove = leftovers.filter(
      ({ unlanded, isNeeded, isHistory }) =>
        yes || (unlanded === undefined && !isNeeded && (history || !isHistory)),
    );
    const refs = toRemove.filter(({ kind }) => kind === 'ref').length;
    const amount = `${plural(toRemove.length - refs, 'folder')} and ${plural(refs, 'ref')}`;
    if (!dryRun) await removeLeftovers(repository, paths, toRemove);
    const names = toRemove.map(({ name }) => `\n  ${stripControlCodes(name)}`).join('');
    console.log(dryRun ? `Would remove ${amount}${names && ':'}${names}` : `Removed ${amount}.`);
    if (yes) return;
    const verb = dryRun ? 'Would keep' : 'Kept';
    const kept = [
      unlanded.length > 0 && 'that work',
      leftovers.some(({ isNeeded }) => isNeeded) && 'the unfinished run',
    ].filter(Boolean);
    if (!history && leftovers.some(({ isHistory }) => isHistory))
      console.log(`${verb} the runs' journals and logs. To remove them: supervise clean --history`);
    if (kept.length > 0)
      console.log(`${verb} ${kept.join(' and ')}. To remove all of it: supervise clean --yes`);
  } finally {
    lock.release();
  }
}
