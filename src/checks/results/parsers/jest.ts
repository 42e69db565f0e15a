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

const FILE_HEADING =
  /^(?:(PASS|FAIL)| (PASS|FAIL) ) +(\S.*?\.\w+)(?: \([\d.]+ m?s.*\)| \(\d+ MB heap size\))?$/;
const VERBOSE_LINE = /^((?: {2})+)(?:([✓✕√×]|○ skipped|✎ todo) )?(.*?)(?: \([\d.]+ m?s\))?$/;
const OTHER_ERROR = /^Jest: .*(threshold|[Cc]overage)|^Test run was interrupted/;

/** jest's default reporter, with or without `--verbose`. */
export class JestParser implements OutputParser {
  private readonly runs: Run[] = [];
  private others: PrintedTest[] = [];
  private failures: PrintedTest[] = [];
  private source: Pick<PrintedTest, 'file' | 'group'> | undefined;
  private hasFileFailed = false;
  /** The suites above the next line of a verbose listing. Undefined outside of one. */
  private suites: string[] | undefined;
  private failure: PrintedTest | undefined;
  private files: string | undefined;
  private hasOtherError = false;
  /** A long run lists its failures again at the end, without their projects' names. */
  private isRepeating = false;

  read(line: string): void {
    const heading = FILE_HEADING.exec(line);
    if (heading) {
      this.source = parseSource(heading[3] ?? '');
      this.hasFileFailed = (heading[1] ?? heading[2]) === 'FAIL' && !this.isRepeating;
      this.suites = [];
      this.failure = undefined;
    } else if (line === 'Summary of all failing tests') this.isRepeating = this.failures.length > 0;
    else if (line.startsWith('Test Suites: ')) this.files = line;
    else if (line.startsWith('Tests: ') && this.files) this.finish(line, this.files);
    else if (OTHER_ERROR.test(line)) this.hasOtherError = true;
    else if (line.startsWith('  ● ')) this.readBullet(line.slice(4));
    else if (this.suites) this.readListing(line, this.suites);
    else if (line === '' || line.startsWith('  ')) addDetail(this.failure, line);
    else this.failure = undefined;
  }

  end(): Run[] {
    if (this.failures.length === 0) return this.runs;
    return [...this.runs, { runner: 'jest', tests: this.failures, namesAll: false, isComplete: false }];
  }

  private readBullet(title: string): void {
    this.suites = undefined;
    this.failure = undefined;
    if (!this.hasFileFailed || title === 'Console' || title.startsWith('Cannot log after tests')) return;
    const titles = title === 'Test suite failed to run' ? [] : title.split(' › ');
    this.failure = addTest(this.failures, { ...this.source, titles, status: 'failed' });
  }

  private readListing(line: string, suites: string[]): void {
    const [, indent, mark, title = ''] = VERBOSE_LINE.exec(line) ?? [];
    const titles = [...suites.slice(0, (indent ?? '').length / 2 - 1), title];
    if (indent === undefined) this.suites = undefined;
    else if (mark === undefined) this.suites = titles;
    else if (!'✕×'.includes(mark)) {
      addTest(this.others, { ...this.source, titles, status: '✓√'.includes(mark) ? 'passed' : 'skipped' });
    }
  }

  private finish(summary: string, files: string): void {
    const failed = numberBefore(summary, 'failed');
    const unloaded = withoutRepeats(
      this.failures.filter(({ titles }) => titles.length === 0),
      0,
    );
    const named = withoutRepeats(
      this.failures.filter(({ titles }) => titles.length > 0),
      failed,
    );
    const tests = [...unloaded, ...named, ...this.others];
    const counts = {
      passed: numberBefore(summary, 'passed'),
      failed: failed + unloaded.length,
      skipped: numberBefore(summary, 'skipped', 'todo'),
    };
    const [, ran, total] = /(\d+) of (\d+) total/.exec(files) ?? [];
    const hasStopped = ran !== undefined && Number(ran) + numberBefore(files, 'skipped') < Number(total);
    this.runs.push({
      runner: 'jest',
      tests,
      counts,
      namesAll: isSameCount(counts, countTests(tests)),
      isComplete: named.length === failed && unloaded.length === 0 && !hasStopped && !this.hasOtherError,
    });
    this.others = [];
    this.failures = [];
    this.files = undefined;
    this.hasFileFailed = false;
    this.hasOtherError = false;
    this.isRepeating = false;
  }
}

/** Only a space parts a project's name from the file. */
function parseSource(text: string): Pick<PrintedTest, 'file' | 'group'> {
  const [, group, file] = /^(?:([^/]*[^/ ]) +)?(\S.*)$/.exec(text) ?? [];
  return { group, file };
}
