import {
  addDetail,
  addTest,
  countTests,
  isSameCount,
  numberBefore,
  type OutputParser,
  type PrintedTest,
  type Run,
} from './run.js';

const SUMMARY = /^\d+ runs, \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/;
const HEADING = /^(?: *\d+\) )?(Failure|Error|Skipped):$/;
const NAME = /^(.+?)#(test_.*?)(?: \[([^[]+):\d+\])?:$/;
const STARTED = /^(.+?)#(test_.*?) = /;
const ENDED = /\d\.\d\d s = ([.SFE])$/;

/** Minitest's own reporter, and Rails's, which prints each failure as it happens. */
export class MinitestParser implements OutputParser {
  private readonly runs: Run[] = [];
  private tests: PrintedTest[] = [];
  private failure: PrintedTest | undefined;
  private started: string[] | undefined;
  private heading: string | undefined;

  read(line: string): void {
    const [, owner, method = '', file] = (this.heading && NAME.exec(line)) || [];
    const isSkip = this.heading === 'Skipped';
    this.heading = HEADING.exec(line)?.[1];
    if (SUMMARY.test(line)) this.finish(line);
    else if (this.heading || /^(bin\/)?rails test /.test(line)) this.failure = undefined;
    else if (owner !== undefined && !isSkip)
      this.failure = addTest(this.tests, { titles: titlesOf(owner, method), file, status: 'failed' });
    else if (this.failure) addDetail(this.failure, line);
    else this.readVerbose(line);
  }

  end(): Run[] {
    return this.runs;
  }

  /** What a test prints comes between its name and its outcome. */
  private readVerbose(line: string): void {
    const [, owner, method = ''] = STARTED.exec(line) ?? [];
    if (owner !== undefined) this.started = titlesOf(owner, method);
    const mark = ENDED.exec(line)?.[1];
    if (!this.started || mark === undefined) return;
    if (mark === '.' || mark === 'S')
      addTest(this.tests, { titles: this.started, status: mark === '.' ? 'passed' : 'skipped' });
    this.started = undefined;
  }

  private finish(summary: string): void {
    const [failed, skipped] = [numberBefore(summary, 'failures', 'errors'), numberBefore(summary, 'skips')];
    const counts = { passed: numberBefore(summary, 'runs') - failed - skipped, failed, skipped };
    const tests = this.tests.map((test) => ({ ...test, file: test.file ?? fileIn(test.detail) }));
    const named = countTests(tests);
    this.runs.push({
      runner: 'minitest',
      tests,
      counts,
      namesAll: isSameCount(counts, named),
      isComplete: named.failed === failed,
    });
    this.tests = [];
    this.failure = undefined;
    this.started = undefined;
  }
}

/** A spec's method is numbered by its place in the file, which changes when a test is added above it. */
function titlesOf(owner: string, method: string): string[] {
  return [owner, method.replace(/^test_\d{4}_/, '')];
}

/** An error names no file, but its outermost frame is the test's. */
function fileIn(detail = ''): string | undefined {
  return [...detail.matchAll(/^ {4}(.+?):\d+:in /gm)].at(-1)?.[1];
}
