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

type Section = 'pending' | 'failures' | 'profile' | 'reruns';

const SECTIONS: [RegExp, Section | undefined][] = [
  [/^Pending: \(Failures listed here/, 'pending'],
  [/^Failures:$/, 'failures'],
  [/^Top \d+ slowest examples /, 'profile'],
  [/^Top \d+ slowest example groups:|^Deprecation Warnings:$|^Finished in .* \(files took /, undefined],
  [/^Failed examples:$/, 'reruns'],
];
const SUMMARY = /^\d+ examples?, \d+ failures?(, \d+ pending)?(, \d+ errors? occurred outside of examples)?$/;
const RERUN = /^rspec ['"]?(.+?)(?::\d+|\[[\d:]+\])['"]? # /;
const LOAD_ERROR = /^An error occurred while loading (.+?)\.(?: - Did you mean\?)?$/;

/** RSpec's `progress` and `documentation` formats. Only `--profile` gives the whole names of examples that pass. */
export class RspecParser implements OutputParser {
  private readonly runs: Run[] = [];
  private tests: PrintedTest[] = [];
  private profiled: string[] = [];
  private failure: PrintedTest | undefined;
  private section: Section | undefined;
  private listed = 0;
  /** The failures of the last run whose files are still to come. */
  private withoutFile: PrintedTest[] = [];

  read(line: string): void {
    const opened = SECTIONS.find(([pattern]) => pattern.test(line));
    const unloaded = LOAD_ERROR.exec(line)?.[1];
    if (opened) {
      this.section = opened[1];
      this.failure = undefined;
      this.listed = 0;
    } else if (SUMMARY.test(line)) this.finish(line);
    else if (unloaded) this.failure = addTest(this.tests, { titles: [], file: unloaded, status: 'failed' });
    else if (/^Stopped processing SimpleCov|^SimpleCov failed/.test(line)) {
      const run = this.runs.at(-1);
      if (run) run.isComplete = false;
    } else this.readSection(line);
  }

  end(): Run[] {
    return this.runs;
  }

  private readSection(line: string): void {
    const { section } = this;
    const number = `  ${this.listed + 1}) `;
    if (section === 'reruns') {
      const file = RERUN.exec(line)?.[1];
      const test = file && this.withoutFile.shift();
      if (test) test.file = file;
    } else if (section === 'profile') {
      if (/^ {2}\S/.test(line)) addTest(this.profiled, line.trim());
    } else if (section && line.startsWith(number)) {
      this.listed += 1;
      const status = section === 'failures' ? 'failed' : 'skipped';
      const title = line
        .slice(number.length)
        .replace(/ FIXED$/, '')
        .trim();
      const test = addTest(this.tests, { titles: [title], status });
      this.failure = status === 'failed' ? test : undefined;
    } else addDetail(this.failure, line);
  }

  private finish(summary: string): void {
    const [failed, skipped] = [numberBefore(summary, 'failures?'), numberBefore(summary, 'pending')];
    const passed = numberBefore(summary, 'examples?') - failed - skipped;
    const notPassed = new Set(this.tests.map(({ titles }) => titles[0]));
    const tests: PrintedTest[] = [
      ...this.tests.map((test) => ({ ...test, message: test.detail?.replace(/^ *# .*:\d+.*\n/gm, '') })),
      ...this.profiled
        .filter((title) => !notPassed.has(title))
        .sort()
        .map((title): PrintedTest => ({ titles: [title], status: 'passed' })),
    ];
    const named = countTests(tests);
    const counts = { passed, failed: Math.max(failed, named.failed), skipped };
    const isComplete = named.failed === failed && !summary.includes('outside of examples');
    this.runs.push({
      runner: 'rspec',
      tests,
      counts,
      namesAll: isComplete && isSameCount(counts, named),
      isComplete,
    });
    this.withoutFile = tests.filter(({ status, file }) => status === 'failed' && !file);
    this.tests = [];
    this.profiled = [];
    this.failure = undefined;
    this.section = undefined;
  }
}
