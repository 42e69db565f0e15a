import type { NarrowResult, TestSelection } from '../../core/gates/events.js';
import type { JobSandbox } from '../check.js';
import { outcomeOfNarrowRun } from '../results/narrowing/outcome.js';
import { failedTests, gateFailure } from './failure.js';
import { asTestCase, narrowLineFor } from './narrow-line.js';
import { runAndRead } from './run-and-read.js';
import type { GateOptions } from './run-gates.js';
import { runGates } from './run-gates.js';
import type { GateSpec } from './spec.js';

/** Runs only these tests of the last of `gates`, after the others, which it may need. Undefined if it was cancelled. */
export async function runNarrow(
  sandbox: JobSandbox,
  gates: readonly GateSpec[],
  { tests }: TestSelection,
  options: GateOptions,
): Promise<NarrowResult | undefined> {
  const gate = gates.at(-1);
  const { result: before } = await runGates(sandbox, gates.slice(0, -1), options);
  if (before.verdict === 'cancelled') return undefined;
  const narrow = gate && before.verdict === 'green' ? await narrowLineFor(sandbox, gate, tests) : undefined;
  if (!gate || !narrow) return { passed: [] };
  if (gates.length > 1) await options.undoEdits();

  const check = { ...gate, run: narrow.line, env: { ...options.envFor(gate), ...narrow.env } };
  const { result, results } = await runAndRead(sandbox, check, options);
  if (result.verdict === 'cancelled') return undefined;
  const outcomes = outcomeOfNarrowRun(results, tests.map(asTestCase));
  const passed = tests.filter(({ name }) => outcomes.get(name) === 'passed').map(({ name }) => name);
  const failed = tests
    .filter(({ name }) => outcomes.get(name) === 'failed')
    .map((test) => failedTests(results).find(({ name }) => name === test.name) ?? asTestCase(test));
  const hasFailed = result.verdict === 'failed' && failed.length > 0;
  return { passed, failure: hasFailed ? gateFailure(gate.name, result.failure, failed, false) : undefined };
}
