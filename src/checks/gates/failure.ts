import { oneLine, plural } from '../../base/text.js';
import type { Failure } from '../../core/attempts/outcome.js';
import type { FailedTest, GateFailure } from '../../core/gates/events.js';
import { MAX_FAILED_TESTS } from '../../core/gates/events.js';
import type { TestCase, TestResults } from '../results/test-results.js';

const MAX_DESCRIBED_TESTS = 10;
const MAX_MENTIONS = 10;

export function failedTests(results: TestResults | undefined): TestCase[] {
  return results?.tests.filter(({ status }) => status === 'failed') ?? [];
}

/** A gate's failure, led by the tests that are to blame for it. `isComplete`: nothing else went wrong. */
export function gateFailure(
  name: string,
  failure: Failure,
  failed: readonly TestCase[],
  isComplete: boolean,
): GateFailure {
  const tests = failed
    .slice(0, MAX_FAILED_TESTS)
    .map(({ name, file, selector, message, mentions }, index) => ({
      name,
      file,
      selector,
      message: index < MAX_DESCRIBED_TESTS ? message : undefined,
      mentions: mentions?.slice(0, MAX_MENTIONS),
    }));
  const [first] = tests;
  if (!first) return { ...failure, name, inSetup: false };
  const others = failed.length > 1 ? ` and ${plural(failed.length - 1, 'other')}` : '';
  const why = first.message ? `: ${oneLine(first.message, 120)}` : '';
  const unlisted = failed.length - MAX_DESCRIBED_TESTS;
  const evidence = [
    'These tests did not pass:',
    ...tests.slice(0, MAX_DESCRIBED_TESTS).map(describeTest),
    ...(unlisted > 0 ? [`- and ${unlisted} more`] : []),
    '',
    failure.evidence,
  ];
  return {
    ...failure,
    reason: `${failure.reason}, in the test "${oneLine(first.name, 160)}"${others}${why}`,
    evidence: evidence.join('\n'),
    name,
    inSetup: false,
    tests,
    isComplete: isComplete && tests.length === failed.length,
  };
}

function describeTest({ name, file, message }: FailedTest): string {
  const place = file === undefined || name.includes(file) ? '' : ` (${file})`;
  return [`- ${oneLine(name + place, 300)}`, ...(message ? [message.replace(/^/gm, '  ')] : [])].join('\n');
}
