import { join } from 'node:path';
import type { Failure } from '../../core/attempts/outcome.js';
import type { Event } from '../../core/events.js';
import { haltForChangedBar } from '../../core/gauntlet/bar.js';
import { concludeRound, dropTrial, interruptTrial } from '../../core/gauntlet/conclude.js';
import type { Trial } from '../../core/gauntlet/events.js';
import { gauntletOf } from '../../core/gauntlet/progress.js';
import type { RunContext } from '../context.js';
import { withServices } from '../services/services.js';
import { requireDiskSpace } from '../storage/disk.js';
import { LogFile } from '../storage/log-file.js';
import { trialLog } from '../storage/paths.js';
import { locateWorktree } from '../worktrees/lease.js';
import type { Provisioner } from '../worktrees/provisioner.js';
import { loadBar, pinBar } from './bar.js';
import { judgeRound } from './round.js';
import type { TrialContext } from './trial-context.js';

/** Pins a bar or judges a round, in a checkout of the green line that no agent works in, and records the result. */
export async function runTrial(
  context: RunContext,
  provisioner: Provisioner,
  trial: Trial,
  signal: AbortSignal,
): Promise<void> {
  const { recorder, paths, settings } = context;
  const { state } = recorder;
  const gauntlet = gauntletOf(state);
  const piece = gauntlet?.pieces.find(({ id }) => id === trial.piece);
  if (!gauntlet || !piece) throw new Error(`The gauntlet has no piece ${trial.piece}`);

  const log = new LogFile(trialLog(paths, trial.id), settings.limits.logBytes);
  try {
    const lease = {
      ...locateWorktree(paths, { kind: 'trial', number: trial.seat }),
      label: `trial ${trial.id}`,
      log,
      signal,
    };
    const prepared = await provisioner.prepare(lease, trial.commit);
    const barFolder = join(paths.store, 'bars', piece.id);
    const drop = (failure: Failure): Event[] => dropTrial(state, trial, { kind: 'failed', ...failure });
    const events =
      prepared.setup.verdict === 'failed'
        ? drop(prepared.setup.failure)
        : await withServices(context, prepared, async (services) => {
            const judged = await pinOrJudge({
              context,
              gauntlet,
              piece,
              trial,
              sandbox: services.sandbox,
              barFolder,
            });
            return services.failure ? drop(services.failure) : judged;
          });
    // A command that failed on a full disk says nothing about the piece.
    requireDiskSpace(paths);
    recorder.record(...(signal.aborted ? interruptTrial(state, trial) : events));
  } finally {
    log.close();
  }
}

async function pinOrJudge(trialContext: TrialContext): Promise<Event[]> {
  const { trial, context } = trialContext;
  const { state } = context.recorder;
  if (trial.round === undefined) return pinBar(trialContext);
  const bar = await loadBar(trialContext);
  if (!bar) return haltForChangedBar(state, trialContext);
  return concludeRound(state, trial, await judgeRound(trialContext, bar));
}
