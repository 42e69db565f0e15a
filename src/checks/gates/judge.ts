import type { Failure } from '../../core/attempts/outcome.js';
import type { GateFailure } from '../../core/gates/events.js';
import type { TestCase, TestResults } from '../results/test-results.js';
import { failedTests, gateFailure } from './failure.js';
import type { GateSpec } from './spec.js';

/** The journal repeats the list with every green run. */
const MAX_KNOWN_FAILURES = 2000;

/** `failing` is absent for an excused gate whose failures could not all be named. */
export type Judgement =
  { isTolerated: true; failing?: string[] } | { isTolerated: false; failure: GateFailure };

/** Whether a gate that exited with an error was allowed to. `passedBefore` gives the tests that pass on the green line. */
export function judgeFailedGate(
  { name, isExcused, knownFailures, learnsFailures }: GateSpec,
  failure: Failure,
  results: TestResults | undefined,
  passedBefore: () => ReadonlySet<string>,
): Judgement {
  const failed = failedTests(results);
  const isWhole = results?.isWhole === true && failed.length > 0;
  const failing =
    isWhole && failed.length <= MAX_KNOWN_FAILURES ? failed.map((test) => test.name) : undefined;
  const refuse = (tests: TestCase[], remedy?: string): Judgement => ({
    isTolerated: false,
    failure: gateFailure(name, { ...failure, remedy }, tests, isWhole),
  });

  if (knownFailures) {
    const known = new Set(knownFailures);
    const unknown = failed.filter((test) => !known.has(test.name));
    return failing && unknown.length === 0 ? { isTolerated: true, failing } : refuse(unknown);
  }
  if (isExcused) {
    const passed = passedBefore();
    const broken = failed.filter((test) => passed.has(test.name));
    return broken.length === 0 ? { isTolerated: true, failing } : refuse(broken);
  }
  if (!learnsFailures) return refuse(failed);
  return failing ? { isTolerated: true, failing } : refuse(failed, whyNotKnown(results));
}

function whyNotKnown(results: TestResults | undefined): string {
  const why = !results
    ? 'its output names no tests. Have it write a JUnit file, and name that under `results`'
    : results.counts.failed > MAX_KNOWN_FAILURES
      ? `more than ${MAX_KNOWN_FAILURES} tests fail`
      : 'its failing tests may hide other faults. Have the runner go on after a failure (no --bail or -x; --no-fail-fast for Cargo), fix files that do not load, and make each command a gate of its own';
  return `Known failures do not apply to this gate: ${why}.`;
}
