import { ObjectFinder } from '../../agents/json-objects.js';
import { LineSplitter } from '../../agents/lines.js';
import type { Failure } from '../../core/attempts/outcome.js';
import type { Bound } from '../../core/gauntlet/spec.js';
import { metricFaults } from '../../core/gauntlet/verdict.js';
import type { Launcher } from '../../process/types.js';
import { type Check, type JobSandbox, runCheck } from '../check.js';

/** Holds the last JSON object on the line's standard output to the bounds. Undefined if all of them hold. */
export async function measure(
  sandbox: JobSandbox,
  check: Check,
  bounds: Record<string, Bound>,
): Promise<Failure | undefined> {
  let measured: Record<string, unknown> = {};
  const finder = new ObjectFinder({ afterProse: false });
  const lines = new LineSplitter((line) => {
    measured = finder.add(line) ?? measured;
  });
  const launcher: Launcher = {
    ...sandbox.launcher,
    run: (job) =>
      sandbox.launcher.run({
        ...job,
        onOutput(chunk, stream) {
          if (stream === 'stdout') lines.write(chunk);
          job.onOutput(chunk, stream);
        },
      }),
  };
  const result = await runCheck({ ...sandbox, launcher }, check);
  lines.end();
  if (result.verdict === 'cancelled') return { reason: `${check.title} was cancelled` };
  if (result.verdict === 'failed') return result.failure;
  const faults = metricFaults(bounds, measured);
  return faults.length > 0 ? { reason: faults.join('; ') } : undefined;
}
