import type { Event } from '../../core/events.js';
import { dropTrial, haltTrial } from '../../core/gauntlet/decide.js';
import type { Trial } from '../../core/gauntlet/events.js';
import { gauntletOf } from '../../core/gauntlet/progress.js';
import type { RunContext } from '../context.js';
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
    const { sandbox, setup } = await provisioner.prepare(lease, trial.commit);
    const events =
      setup.verdict === 'failed'
        ? dropTrial(state, trial, { kind: 'failed', ...setup.failure })
        : await pinOrJudge({ context, gauntlet, piece, trial, sandbox });
    // A command that we cut short, or that met a full disk, says nothing about the piece.
    requireDiskSpace(paths);
    const interrupted = dropTrial(state, trial, { kind: 'interrupted', reason: 'the run is ending' });
    recorder.record(...(signal.aborted ? interrupted : events));
  } finally {
    log.close();
  }
}

async function pinOrJudge(trialContext: TrialContext): Promise<Event[]> {
  const { trial, context } = trialContext;
  const { id, piece, round } = trial;
  if (round === undefined) return pinBar(trialContext);
  const bar = await loadBar(trialContext);
  if (!bar.ok) return haltTrial(context.recorder.state, trial, bar.error);
  const judgement = await judgeRound(trialContext, bar.value);
  return judgement.ok
    ? [{ type: 'piece-judged', trial: id, piece, round, judgement: judgement.value }]
    : dropTrial(context.recorder.state, trial, judgement.error);
}
