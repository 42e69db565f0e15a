export type TestStatus = 'passed' | 'failed' | 'skipped';

export interface TestCase {
  /** Unique within a run, and the same in every run, worktree and narrow run. */
  name: string;
  /** Relative to the worktree's root. */
  file?: string;
  status: TestStatus;
  /** A failure's assertion: short, without colour and without the stack. */
  message?: string;
  /** The project's files that a failure's message or stack names, relative to the worktree's root. */
  mentions?: string[];
  /** What a narrow run needs to find a failed test again. */
  selector?: string;
}

export type TestCounts = Record<TestStatus, number>;

export interface TestResults {
  /** Such as `vitest`, or `pytest+vitest` for a gate that ran both. */
  runner: string;
  tests: TestCase[];
  counts: TestCounts;
  /** Whether `tests` names every passed and skipped test too. */
  namesAll: boolean;
  /** Whether the named failures are all that is wrong: nothing else failed, and nothing was left out because of them. */
  isWhole: boolean;
}

export interface ReadRequest {
  /** The gate's standard output and error, interleaved. */
  outputFile: string;
  /** The worktree's root. */
  cwd: string;
  line: string;
  /** A glob for JUnit files, relative to `cwd`. */
  results?: string;
  /** The folder that `reportingEnv` was given. */
  reportDir: string;
  /** In milliseconds since the epoch. Older reports are ignored. */
  startedAt: number;
  exitCode: number;
}
