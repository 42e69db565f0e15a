import { groupBy } from '../../../base/group-by.js';
import type { TestRunner } from '../command/runners.js';
import type { TestCounts, TestStatus } from '../test-results.js';

/** A test as its runner printed it. */
export interface PrintedTest {
  /** Its suites and its own title. Empty for a file that failed to load. */
  titles: string[];
  /** Absolute, or relative to where the runner ran. */
  file?: string;
  /** What comes first in its name, such as a Go package or a vitest project. */
  group?: string;
  status: TestStatus;
  /** A failure's message and stack. */
  detail?: string;
  /** The part of `detail` that says what went wrong, if that is not its start. */
  message?: string;
  /** What picks the test on the runner's command line, if not its titles. */
  filters?: string[];
}

/** One run of one runner. */
export interface Run {
  runner: TestRunner;
  tests: PrintedTest[];
  /** The runner's own totals. Without them, `tests` are counted. */
  counts?: TestCounts;
  namesAll: boolean;
  /** It reached its summary, named every failure, and showed no other reason to fail or to stop early. */
  isComplete: boolean;
  /** Failures that the summary counts, but that the output does not name. */
  unnamedFailures?: number;
  /** It stopped before any test, with an error that another program might print too. */
  isFragment?: boolean;
  /** Where the runner said that it ran, as an absolute path. */
  directory?: string;
}

/** Takes output a line at a time, without colour. */
export interface OutputParser {
  read(line: string): void;
  end(): Run[];
}

export const MAX_TESTS = 200_000;
const MAX_DETAIL_CHARACTERS = 8000;

/** Adds a line to a failure's detail. Once that is long, only stack frames still fit. */
export function addDetail(test: { detail?: string } | undefined, line: string): void {
  if (!test) return;
  const detail = test.detail ?? '';
  const room = /^\s*(at|❯) /.test(line) ? MAX_DETAIL_CHARACTERS : MAX_DETAIL_CHARACTERS / 2;
  if (detail.length < room) test.detail = `${detail}${line.slice(0, 1000)}\n`;
}

export function countTests(tests: readonly { status: TestStatus }[]): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of tests) counts[status] += 1;
  return counts;
}

/** The sum of the numbers that come before `words` in a summary such as `1 failed, 2 passed`. */
export function numberBefore(summary: string, ...words: string[]): number {
  const matches = [...summary.matchAll(new RegExp(`(\\d+) (?:${words.join('|')})\\b`, 'g'))];
  return matches.reduce((sum, [, count]) => sum + Number(count), 0);
}

export function isSameCount(a: TestCounts, b: TestCounts): boolean {
  return a.passed === b.passed && a.failed === b.failed && a.skipped === b.skipped;
}

/** A test with several errors is listed once for each, which looks like several tests of one name. The total tells. */
export function withoutRepeats(failures: PrintedTest[], total: number): PrintedTest[] {
  if (failures.length <= total) return failures;
  const byName = groupBy(failures, ({ group, file, titles }) => JSON.stringify([group, file, titles]));
  return [...byName.values()].flatMap((listed) => listed.slice(0, 1));
}

/** Adds a test, unless there are too many to keep. The totals then disagree, and the run is not complete. */
export function addTest<Test>(tests: Test[], test: Test): Test {
  if (tests.length <= MAX_TESTS) tests.push(test);
  return test;
}
