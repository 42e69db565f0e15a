import { join } from 'node:path';
import type { Check, Site } from '../../checks/check.js';
import { type Capture, runCapture } from '../../checks/gauntlet/capture.js';
import type { Setback } from '../../core/attempts/outcome.js';
import type { Trial } from '../../core/gauntlet/events.js';
import type { Gauntlet, Piece } from '../../core/gauntlet/spec.js';
import type { RunContext } from '../context.js';

/** A trial, with a checkout of the green line that is set up for it. */
export interface TrialBench {
  context: RunContext;
  gauntlet: Gauntlet;
  piece: Piece;
  trial: Trial;
  site: Site;
}

export function checkOf({ context }: TrialBench, title: string, run: string): Check {
  return { title, run, slot: 'test', timeoutMs: context.settings.limits.gateTimeMs };
}

/** Both sides are captured in the same way, so that nothing of ours marks either. */
export function capture(bench: TrialBench, title: string, run: string): Promise<Capture | Setback> {
  const out = join(bench.context.paths.scratch, `capture-${bench.trial.seat}`);
  return runCapture(bench.site, checkOf(bench, title, run), out);
}
