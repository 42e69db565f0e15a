import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../base/user-error.js';
import { probeIsolation } from './bubblewrap.js';
import { jobIdPrefix, marksFolder, newJobId, OWNERS_JOB } from './marks.js';
import type { JobMonitor } from './monitor.js';
import { runJob } from './run-job.js';
import { openShims } from './shims.js';
import { prepareSlots, requireSlot, slotsFolder } from './slots/files.js';
import type { LaunchContext } from './start.js';
import type { Launcher, LauncherOptions, SlotUse } from './types.js';

export async function openLauncher(options: LauncherOptions): Promise<Launcher> {
  const directory = resolve(options.directory);
  if (directory.includes(':')) {
    throw new UserError(
      `${directory} cannot go on a PATH, because of its colon.`,
      'Set XDG_STATE_HOME to a folder without one.',
    );
  }
  let sizes = options.slots;
  prepareSlots(directory, sizes, options.slotPatienceMs);
  mkdirSync(marksFolder(directory), { recursive: true });
  const isolation = await probeIsolation(options.isolation);
  const context: LaunchContext = {
    isolation,
    slotsFolder: slotsFolder(directory),
    marksFolder: marksFolder(directory),
    slotHoldMs: options.slotHoldMs,
    graceMs: options.graceMs,
    heavy: options.heavy,
    shimsFor: openShims({ ...options, directory }),
  };
  const prefix = jobIdPrefix(directory);
  const monitors = new Set<JobMonitor>();

  return {
    isolation: isolation.level === 'namespace' ? { level: 'namespace' } : isolation,
    async run(job) {
      if (job.signal.aborted) return { how: 'aborted', slotWaitMs: 0 };
      if (job.slot !== undefined) requireSlot(context.slotsFolder, job.slot);
      const jobId = newJobId(prefix);
      const markFile = join(context.marksFolder, jobId);
      writeFileSync(markFile, job.actsForOwner ? OWNERS_JOB : '');
      try {
        return await runJob(job, jobId, context, monitors);
      } finally {
        rmSync(markFile, { force: true });
      }
    },
    slots: () => Object.entries(sizes).map(([name, size]) => slotUseOf(name, size, monitors)),
    resizeSlots(slots) {
      prepareSlots(directory, { ...sizes, ...slots }, options.slotPatienceMs);
      sizes = { ...sizes, ...slots };
    },
  };
}

function slotUseOf(name: string, size: number, monitors: Set<JobMonitor>): SlotUse {
  const use: SlotUse = { name, size, holders: [], waiters: [] };
  for (const { job, claims } of monitors) {
    for (const { slot, held, command } of claims) {
      if (slot === name) (held ? use.holders : use.waiters).push({ label: job.label, command });
    }
  }
  return use;
}
