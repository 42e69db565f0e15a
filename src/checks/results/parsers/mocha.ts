import {
  addDetail,
  addTest,
  countTests,
  isSameCount,
  type OutputParser,
  type PrintedTest,
  type Run,
} from './run.js';

const TREE_LINE = /^((?: {2})+)(?:([✔✓√-]|\d+\)) )?(\S.*?)(?: \(\d+ms\))?$/;
const LOOKS_LIKE_A_LOG = /^at .*[\d)]$|[,{[]$|^[}\]]/;
const HOOK = /^"(before|after) (all|each)" hook/;
const LOAD_ERROR = /^ ?(?:✖ ERROR:|Exception during run:) ?(.*)/;

/** mocha's `spec` reporter, and the summary that `dot`, `min` and others share with it. */
export class MochaParser implements OutputParser {
  private readonly runs: Run[] = [];
  private others: PrintedTest[] = [];
  private suites: string[] = [];
  private isInSuite = false;
  private isAfterBlank = true;
  private summary: Map<string, number> | undefined;
  private failures: PrintedTest[] = [];
  private loadError: PrintedTest | undefined;

  read(line: string): void {
    const [, count, word] = /^ {2}(\d+) (passing(?= \(\d+\w+\)$)|pending$|failing$)/.exec(line) ?? [];
    if (word === 'passing') {
      if (this.summary) this.end();
      this.summary = new Map();
    }
    if (word && this.summary) this.summary.set(word, Number(count));
    else if (this.summary) this.readAfterSummary(line, this.summary.get('failing') ?? 0);
    else if (LOAD_ERROR.test(line)) {
      this.loadError = { titles: [], status: 'failed', detail: `${LOAD_ERROR.exec(line)?.[1]}\n` };
    } else {
      addDetail(this.loadError, line);
      this.readTree(line);
    }
    this.isAfterBlank = line === '';
  }

  end(): Run[] {
    if (this.summary) this.runs.push(this.toRun(this.summary));
    else if (this.loadError) {
      const tests = [{ ...this.loadError, file: fileIn(this.loadError.detail) }];
      this.runs.push({ runner: 'mocha', tests, namesAll: false, isComplete: false, isFragment: true });
    }
    this.others = [];
    this.suites = [];
    this.failures = [];
    this.isInSuite = false;
    this.summary = undefined;
    this.loadError = undefined;
    return this.runs;
  }

  private readTree(line: string): void {
    const [, indent, mark, title = ''] = TREE_LINE.exec(line) ?? [];
    const depth = (indent ?? '').length / 2 - 1;
    if (indent === undefined || depth > this.suites.length) return;
    const titles = [...this.suites.slice(0, depth), title];
    if (mark === undefined) {
      // Tests print into the tree too. A blank line follows each outermost suite.
      const isSuite = (depth > 0 || this.isAfterBlank || !this.isInSuite) && !LOOKS_LIKE_A_LOG.test(title);
      if (isSuite) this.suites = titles;
      return;
    }
    this.isInSuite ||= depth > 0;
    if (!mark.endsWith(')')) addTest(this.others, { titles, status: mark === '-' ? 'skipped' : 'passed' });
  }

  private readAfterSummary(line: string, failing: number): void {
    const last = this.failures.at(-1);
    const number = `  ${this.failures.length + 1}) `;
    const indent = line.search(/\S/);
    if (this.failures.length < failing && line.startsWith(number) && this.isAfterBlank) {
      this.failures.push({ titles: [line.slice(number.length)], status: 'failed' });
    } else if (last && last.detail === undefined && indent === 5 + 2 * last.titles.length) {
      last.titles.push(line.slice(indent));
    } else if (this.failures.length >= failing && this.isAfterBlank && indent >= 0 && indent <= 2) {
      // Whatever the gate ran next.
      this.end();
      this.readTree(line);
    } else addDetail(last, line);
  }

  private toRun(summary: Map<string, number>): Run {
    let hidesTests = false;
    const failures = this.failures.map((failure) => {
      const suites = failure.titles.slice(0, -1);
      const title = failure.titles.at(-1)?.replace(/:$/, '') ?? '';
      const isHook = HOOK.test(title);
      hidesTests ||= isHook || title === 'Uncaught error outside test suite';
      const titles = isHook && suites.length > 0 ? suites : [...suites, title];
      // Only some of a message's lines are indented.
      const detail = failure.detail?.replace(/^ {5,6}(?! *at )/gm, '');
      return { ...failure, detail, titles, file: fileIn(failure.detail) };
    });
    const counts = {
      passed: summary.get('passing') ?? 0,
      failed: summary.get('failing') ?? 0,
      skipped: summary.get('pending') ?? 0,
    };
    const tests = [...failures, ...this.others];
    return {
      runner: 'mocha',
      tests,
      counts,
      namesAll: isSameCount(counts, countTests(tests)),
      isComplete: failures.length === counts.failed && !hidesTests,
    };
  }
}

/** mocha names no file, but the outermost of the project's frames is the test's, and a time-out's message has it. */
function fileIn(detail = ''): string | undefined {
  const frames = [...detail.matchAll(/^\s+at (?:.* \()?(.+?):\d+:\d+\)?$/gm)].map(([, path]) => path ?? '');
  return (
    frames.findLast((path) => !/^(node:|internal\/|<)|node_modules\//.test(path)) ??
    /(?:it resolves\. \(|imported from )(\/[^)\n]+)/.exec(detail)?.[1]
  );
}
