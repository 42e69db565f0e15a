import type { Runner } from '../command/runners.js';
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
  /** What picks the test on the runner's command line, if not its titles. */
  filters?: string[];
}

/** One run of one runner. */
export interface Run {
  runner: Runner;
  tests: PrintedTest[];
  /** The runner's own totals. Without them, `tests` are counted. */
  counts?: TestCounts;
  namesAll: boolean;
  /** It reached its summary, named every failure, and showed no other reason to fail or to stop early. */
  isComplete: boolean;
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
