import { join } from 'node:path';
import type { Result } from '../../base/result.js';
import type { Check, JobSandbox } from '../../checks/check.js';
import { type Capture, runCapture } from '../../checks/gauntlet/capture.js';
import type { Failure } from '../../core/attempts/outcome.js';
import type { BarTrial } from '../../core/gauntlet/bar.js';
import type { RunContext } from '../context.js';

/** A trial, with a checkout of the green line that is set up for it. */
export interface TrialContext extends BarTrial {
  context: RunContext;
  sandbox: JobSandbox;
}

export function trialCheck({ context }: TrialContext, title: string, run: string): Check {
  return { title, run, slot: 'test', timeoutMs: context.settings.limits.gateTimeMs };
}

/** Both sides are captured in the same way, so that a critic cannot tell them apart by how they were made. */
export function capture(
  trialContext: TrialContext,
  title: string,
  run: string,
): Promise<Result<Capture, Failure>> {
  const out = join(trialContext.context.paths.scratch, `capture-${trialContext.trial.seat}`);
  return runCapture(trialContext.sandbox, trialCheck(trialContext, title, run), out);
}
