import { addDetail, addTest, type OutputParser, type PrintedTest, type Run } from './run.js';

const SECTION = /^There (?:was|were) \d+ (.+?)s?:$/;
const NAME = /^([\w\\]+)(?:::(\w+(?: with data set (?:#\d+|".*?"(?= \(|$)))?))?/;
const PROGRESS = / (\d+) \/ (\d+) \( *\d+%\)$/;
const SUMMARY = /^OK \((\d+) tests?, \d+ assertions?\)$|^Tests: \d+, Assertions: \d+.*\.$/;
/** Any other total, such as of warnings or risky tests, may fail a run that is set to be strict. */
const PLAIN_TOTALS = /^(Tests|Assertions|Errors|Failures|Skipped)$/;

/** PHPUnit's default output, which names only the tests that fail. */
export class PhpunitParser implements OutputParser {
  private readonly runs: Run[] = [];
  private tests: PrintedTest[] = [];
  private failure: PrintedTest | undefined;
  /** The number of the next failure, in a list of them. */
  private next: number | undefined;
  private hasRunAll = false;

  read(line: string): void {
    const section = SECTION.exec(line)?.[1];
    const summary = SUMMARY.exec(line);
    const [, done, total] = PROGRESS.exec(line) ?? [];
    const number = `${this.next}) `;
    if (summary) this.finish(summary[1] === undefined ? line : `Tests: ${summary[1]}`);
    else if (section !== undefined || /^(--|FAILURES!|ERRORS!)$/.test(line)) {
      this.next = section === 'failure' || section === 'error' ? 1 : undefined;
      this.failure = undefined;
    } else if (this.next !== undefined && line.startsWith(number)) {
      this.next += 1;
      const [, owner = '', method] = NAME.exec(line.slice(number.length)) ?? [];
      this.failure = addTest(this.tests, { titles: method ? [owner, method] : [owner], status: 'failed' });
    } else if (this.failure) addDetail(this.failure, line);
    else if (done !== undefined) this.hasRunAll = done === total;
  }

  end(): Run[] {
    return this.runs;
  }

  private finish(summary: string): void {
    const totals = new Map(
      [...summary.matchAll(/(\w[\w ]*): (\d+)/g)].map(([, key = '', n]) => [key, Number(n)]),
    );
    const sum = (...keys: string[]): number => keys.reduce((all, key) => all + (totals.get(key) ?? 0), 0);
    const [failed, skipped] = [sum('Failures', 'Errors'), sum('Skipped', 'Incomplete')];
    const tests = this.tests.map(withFile);
    const hidesTests = tests.some(
      ({ titles, detail }) => titles.length < 2 || detail?.includes('BeforeClass'),
    );
    this.runs.push({
      runner: 'phpunit',
      tests,
      counts: { passed: sum('Tests') - failed - skipped, failed, skipped },
      namesAll: false,
      isComplete:
        this.hasRunAll &&
        tests.length === failed &&
        !hidesTests &&
        [...totals.keys()].every((key) => PLAIN_TOTALS.test(key)),
    });
    this.tests = [];
    this.failure = undefined;
    this.next = undefined;
    this.hasRunAll = false;
  }
}

/** The stack follows the message, and its outermost frame is the test's. */
function withFile(test: PrintedTest): PrintedTest {
  const frame = /^(\/.+):\d+$/gm;
  const { detail = '' } = test;
  return { ...test, file: [...detail.matchAll(frame)].at(-1)?.[1], message: detail.replace(frame, '') };
}
