import { join, relative } from 'node:path';
import type { FailedTest } from '../../core/gates/events.js';
import type { JobSandbox } from '../check.js';
import type { NarrowRun } from '../results/narrow.js';
import { narrowRun } from '../results/narrow.js';
import type { TestCase } from '../results/test-results.js';
import type { GateSpec } from './spec.js';

/** Undefined where there is no way to run these tests by themselves. */
export async function narrowLineFor(
  { cwd, top = cwd }: JobSandbox,
  { run, only }: GateSpec,
  tests: readonly FailedTest[] | undefined,
): Promise<NarrowRun | undefined> {
  const fromCwd = (test: FailedTest): TestCase =>
    asTestCase({ ...test, file: test.file && relative(cwd, join(top, test.file)) });
  return tests && narrowRun({ cwd, line: run, only, tests: tests.map(fromCwd) });
}

export function asTestCase({ name, file, selector }: FailedTest): TestCase {
  return { name, file, selector, status: 'failed' };
}
