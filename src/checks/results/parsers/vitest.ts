import {
  addDetail,
  addTest,
  countTests,
  isSameCount,
  numberBefore,
  type OutputParser,
  type PrintedTest,
  type Run,
  withoutRepeats,
} from './run.js';

/** A project's name stands between bars, or between spaces where there is colour. */
const NAME = /^(?:\|(.+?)\| | (\S.*?) {2})?(.+?)(?: \[ .* \]| > (.*))?$/;
const VERBOSE_RESULT =
  /^ ([✓↓□]) (.+ > .*?)(?: \d+ms)?(?: \((?:retry|repeat) x\d+\))*(?: \d+ MB heap used)?$/;
const OTHER_ERROR = /^⎯+ (Unhandled (Errors?|Rejection)|Startup Error) ⎯|^ +Errors {2}\d|^Type Errors {2}\d/;

interface Progress {
  directory?: string;
  others: PrintedTest[];
  failedTests: PrintedTest[];
  failedSuites: PrintedTest[];
  /** The list that `FAIL` lines go to. Before a list's heading, such a line is some test's output. */
  list?: PrintedTest[];
  /** Tests with the same error are listed together, above it. */
  sharingError: PrintedTest[];
  files?: string;
  hasOtherError: boolean;
  hasCoverage: boolean;
}

/** vitest's default and verbose reporters. */
export class VitestParser implements OutputParser {
  private readonly runs: Run[] = [];
  private progress = start();
  /** Whether the last summary was printed by the run that is still going on. */
  private isAfterSummary = false;

  read(line: string): void {
    const { progress } = this;
    const directory = /^ RUN {2}v\d\S* (\/.*)$/.exec(line)?.[1];
    const heading = /^⎯+ Failed (Suites|Tests) \d+ ⎯+$/.exec(line)?.[1];
    if (directory !== undefined && !progress.list) {
      progress.directory ??= directory;
      this.isAfterSummary = false;
    } else if (heading) progress.list = heading === 'Tests' ? progress.failedTests : progress.failedSuites;
    else if (OTHER_ERROR.test(line)) this.noteOtherError();
    else if (line.startsWith(' Test Files  ')) progress.files = line;
    else if (line.startsWith('      Tests  ') && progress.files) this.finish(line, progress.files);
    else if (progress.list) this.readFailure(line, progress.list);
    else if (/^ +Coverage enabled with /.test(line)) progress.hasCoverage = true;
    else {
      const [, mark, name] = VERBOSE_RESULT.exec(line) ?? [];
      if (name) addTest(progress.others, { ...parseName(name), status: mark === '✓' ? 'passed' : 'skipped' });
    }
  }

  end(): Run[] {
    const { failedSuites, failedTests, directory } = this.progress;
    const tests = [...failedSuites, ...failedTests];
    if (tests.length === 0 && directory === undefined) return this.runs;
    return [...this.runs, { runner: 'vitest', tests, directory, namesAll: false, isComplete: false }];
  }

  private noteOtherError(): void {
    const last = this.runs.at(-1);
    if (this.isAfterSummary && last) last.isComplete = false;
    else this.progress.hasOtherError = true;
    this.progress.sharingError = [];
  }

  private readFailure(line: string, list: PrintedTest[]): void {
    const { progress } = this;
    if (/^⎯+\[\d+\/\d+\]⎯/.test(line)) progress.sharingError = [];
    else if (line.startsWith(' FAIL  ') && progress.sharingError[0]?.detail === undefined) {
      progress.sharingError.push(addTest(list, { ...parseName(line.slice(7)), status: 'failed' }));
    } else for (const test of progress.sharingError) addDetail(test, line);
  }

  private finish(summary: string, files: string): void {
    const { others, failedTests, failedSuites, directory, hasOtherError, hasCoverage } = this.progress;
    const failed = numberBefore(summary, 'failed');
    const named = withoutRepeats(failedTests, failed);
    const suites = withoutRepeats(failedSuites, 0);
    const tests = [...suites, ...named, ...others];
    const counts = {
      passed: numberBefore(summary, 'passed', 'expected fail'),
      failed: failed + suites.length,
      skipped: numberBefore(summary, 'skipped', 'todo'),
    };
    // After a failure vitest skips the coverage report, and with it any threshold.
    const hidesMore = hasOtherError || suites.length > 0 || (hasCoverage && failed > 0);
    const isComplete = named.length === failed && addsUp(summary) && addsUp(files) && !hidesMore;
    this.runs.push({
      runner: 'vitest',
      tests,
      counts,
      directory,
      isComplete,
      namesAll: isSameCount(counts, countTests(tests)),
    });
    this.progress = start();
    this.isAfterSummary = true;
  }
}

function start(): Progress {
  return {
    others: [],
    failedTests: [],
    failedSuites: [],
    sharingError: [],
    hasOtherError: false,
    hasCoverage: false,
  };
}

function parseName(text: string): Omit<PrintedTest, 'status'> {
  const [, barred, coloured, file, titles] = NAME.exec(text) ?? [];
  // With `includeTaskLocation`, a line and a column follow the file.
  return {
    group: barred ?? coloured,
    file: file?.replace(/:\d+:\d+$/, ''),
    titles: titles?.split(' > ') ?? [],
  };
}

/** A run that was stopped has tests or files with no verdict. */
function addsUp(summary: string): boolean {
  const total = Number(/\((\d+)\)$/.exec(summary)?.[1]);
  return total === numberBefore(summary, 'failed', 'passed', 'skipped', 'todo', 'expected fail');
}
