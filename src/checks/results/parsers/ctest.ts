import { addDetail, addTest, countTests, type OutputParser, type PrintedTest, type Run } from './run.js';

const RESULT = /^ *(\d+)\/(\d+) Test +#\d+: (.+?) \.*(?: {3}Passed|\*{3}(.+?)) +[\d.]+ sec$/;
const SUMMARY = /^\d+% tests passed(?:, (\d+) tests? failed)? out of \d+$/;

/** CTest's progress lines, with what `--output-on-failure` adds. */
export class CtestParser implements OutputParser {
  private readonly runs: Run[] = [];
  private tests: PrintedTest[] = [];
  private failure: PrintedTest | undefined;
  private total = 0;

  read(line: string): void {
    const [, number, total, title, problem] = RESULT.exec(line) ?? [];
    const summary = SUMMARY.exec(line);
    // The count tells CTest's lines from a test's.
    if (title !== undefined && Number(number) === this.tests.length + 1) {
      this.total = Number(total);
      const isSkipped = /^(Skipped|Not Run \(Disabled\))/.test(problem ?? '');
      const status = problem === undefined ? 'passed' : isSkipped ? 'skipped' : 'failed';
      const test = addTest(this.tests, { titles: [title], status, detail: problem && `${problem}\n` });
      this.failure = status === 'failed' ? test : undefined;
    } else if (summary && this.tests.length > 0) this.finish(Number(summary[1] ?? 0));
    else if (/^ +Start +\d+: /.test(line)) this.failure = undefined;
    else addDetail(this.failure, line);
  }

  end(): Run[] {
    if (this.tests.length > 0) this.finish(undefined);
    return this.runs;
  }

  private finish(failed: number | undefined): void {
    const { tests } = this;
    const isComplete = tests.length === this.total && countTests(tests).failed === failed;
    this.runs.push({ runner: 'ctest', tests, namesAll: isComplete, isComplete });
    this.tests = [];
    this.failure = undefined;
  }
}
