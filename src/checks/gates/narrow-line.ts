import type { FailedTest } from '../../core/gates/events.js';
import type { JobSandbox } from '../check.js';
import type { NarrowRun } from '../results/narrow.js';
import { narrowRun } from '../results/narrow.js';
import type { TestCase } from '../results/test-results.js';
import type { GateSpec } from './spec.js';

/** Undefined where there is no way to run these tests by themselves. */
export async function narrowLineFor(
  { cwd }: JobSandbox,
  { run, only }: GateSpec,
  tests: readonly FailedTest[] | undefined,
): Promise<NarrowRun | undefined> {
  return tests && narrowRun({ cwd, line: run, only, tests: tests.map(asTestCase) });
}

export function asTestCase({ name, file, selector }: FailedTest): TestCase {
  return { name, file, selector, status: 'failed' };
}
