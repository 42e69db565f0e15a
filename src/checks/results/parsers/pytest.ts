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

const SUMMARY = /^(?:=+ )?((?:\d+ [a-z ]+(?:, )?)+|no tests ran) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$/;
const RESULT = /^(FAILED|ERROR|PASSED|SUBFAILED(?:\[.*?\])? ?(?:\(.*?\))?) ([^[]+?(?:\[.*?\])?)(?: - (.*))?$/;
const HEADING = /^_+ (?:ERROR (?:at \w+ of|collecting) )?(.*[^_ ].*?) _+$/;
const OTHER_ERROR = /^!{3,} .* !{3,}$|^INTERNALERROR>|^FAIL Required test coverage|^ERROR: Coverage failure/;

/** pytest's short summary, with the tracebacks above it. */
export class PytestParser implements OutputParser {
  private readonly runs: Run[] = [];
  private tests: PrintedTest[] = [];
  private tracebacks = new Map<string, { detail?: string }[]>();
  private traceback: { detail?: string } | undefined;
  private section: 'none' | 'captured' | 'summary' = 'none';
  /** How deep we are in the output of pytest runs that a test started. */
  private nesting = 0;
  private hasOtherError = false;
  private directory: string | undefined;

  read(line: string): void {
    if (/^=+ test session starts =+$/.test(line) && this.section === 'captured') this.nesting += 1;
    const summary = line.length < 400 ? SUMMARY.exec(line)?.[1] : undefined;
    if (this.nesting > 0) this.nesting -= summary ? 1 : 0;
    else if (summary) this.finish(summary);
    else if (/^=+ short test summary info =+$/.test(line)) this.section = 'summary';
    else if (line.startsWith('rootdir: /'))
      this.directory = line.slice('rootdir: '.length).replace(/, \w+: .*/, '');
    else if (OTHER_ERROR.test(line)) this.hasOtherError = true;
    else if (this.section === 'summary') this.readResult(line);
    else this.readTraceback(line);
  }

  end(): Run[] {
    return this.runs;
  }

  private readTraceback(line: string): void {
    const heading = line.length < 1000 && !line.startsWith('_ _ ') ? HEADING.exec(line)?.[1] : undefined;
    if (heading !== undefined) {
      this.traceback = {};
      this.tracebacks.set(heading, [...(this.tracebacks.get(heading) ?? []).slice(0, 100), this.traceback]);
      this.section = 'none';
    } else if (/^-+ Captured .* -+$/.test(line)) this.section = 'captured';
    else if (this.section === 'none' && /^E |^\S+:\d+: /.test(line)) addDetail(this.traceback, line);
  }

  private readResult(line: string): void {
    const [, word, id, reason] = RESULT.exec(line) ?? [];
    if (id === undefined) return;
    const { file, titles } = parseNodeId(id);
    if (word === 'PASSED') {
      addTest(this.tests, { file, titles, status: 'passed' });
      return;
    }
    const detail = this.tracebacks.get(titles.join('.') || file)?.shift()?.detail;
    addTest(this.tests, { file, titles, status: 'failed', detail, message: errorLinesOf(detail) || reason });
  }

  private finish(summary: string): void {
    const failures = numberBefore(summary, 'failed', 'errors?');
    const unnamedFailures = failures - countTests(this.tests).failed;
    const tests = onePerTest(this.tests);
    const counts = {
      passed: numberBefore(summary, 'passed', 'xpassed'),
      failed: countTests(tests).failed + Math.max(unnamedFailures, 0),
      skipped: numberBefore(summary, 'skipped', 'xfailed'),
    };
    const isAllLoaded = tests.every(({ titles }) => titles.length > 0);
    this.runs.push({
      runner: 'pytest',
      tests,
      counts,
      unnamedFailures,
      directory: this.directory,
      namesAll: isSameCount(counts, countTests(tests)),
      isComplete: isAllLoaded && !this.hasOtherError,
    });
    this.tests = [];
    this.tracebacks = new Map();
    this.traceback = undefined;
    this.section = 'none';
    this.hasOtherError = false;
    this.directory = undefined;
  }
}

/** A test whose teardown failed is reported twice. Its first failure stands for it. */
export function onePerTest(tests: readonly PrintedTest[]): PrintedTest[] {
  const byId = new Map<string, PrintedTest>();
  for (const test of tests) {
    const id = [test.file, ...test.titles].join('::');
    if (byId.get(id)?.status !== 'failed') byId.set(id, test);
  }
  return [...byId.values()];
}

/** The lines that pytest marks with `E`, without the mark. */
export function errorLinesOf(traceback = ''): string {
  return [...traceback.matchAll(/^E (.*)$/gm)].map(([, text]) => text).join('\n');
}

function parseNodeId(id: string): { file: string; titles: string[] } {
  const [, path = '', parameters = ''] = /^([^[]*)(.*)$/.exec(id) ?? [];
  const [file = '', ...titles] = path.split('::');
  return { file, titles: titles.map((title, at) => (at === titles.length - 1 ? title + parameters : title)) };
}
