import {
  addDetail,
  addTest,
  countTests,
  isSameCount,
  type OutputParser,
  type PrintedTest,
  type Run,
} from './run.js';

const FAILURE = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)/;
const STARTED = /^(\S+) \(([\w.]+)\)(?: \.\.\. |$)/;
const ENDED = /(?:^| \.\.\. )(ok|skipped ['"].*|expected failure)$/;
const SUMMARY = /^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/;
const DOUBLE_RULE = '='.repeat(70);
const RULE = '-'.repeat(70);
const LOAD_ERROR = 'unittest.loader._FailedTest';
const HOOK = /^(setUp|tearDown)(Class|Module)$/;

/** Python's unittest, and Django's runner, which prints the same. */
export class UnittestParser implements OutputParser {
  private readonly runs: Run[] = [];
  private others: PrintedTest[] = [];
  private failures: PrintedTest[] = [];
  private started: string[] | undefined;
  private ran: number | undefined;
  private previous = '';

  read(line: string): void {
    const failure = this.previous === DOUBLE_RULE ? FAILURE.exec(line) : null;
    const ran = this.previous === RULE ? /^Ran (\d+) tests? in [\d.]+s$/.exec(line)?.[1] : undefined;
    const summary = SUMMARY.exec(line);
    if (failure) addTest(this.failures, { titles: titlesOf(failure), status: 'failed' });
    else if (ran !== undefined) this.ran = Number(ran);
    else if (summary && this.ran !== undefined) this.finish(this.ran, summary[1] ?? '');
    else if (this.failures.length === 0) this.readVerbose(line);
    else if (line !== RULE && line !== DOUBLE_RULE) addDetail(this.failures.at(-1), line);
    this.previous = line;
  }

  end(): Run[] {
    return this.runs;
  }

  /** A docstring, or what the test prints, comes between its name and its outcome. */
  private readVerbose(line: string): void {
    const started = STARTED.exec(line);
    if (started) this.started = titlesOf(started);
    const outcome = ENDED.exec(line)?.[1];
    if (!this.started || outcome === undefined) return;
    addTest(this.others, { titles: this.started, status: outcome === 'ok' ? 'passed' : 'skipped' });
    this.started = undefined;
  }

  private finish(ran: number, summary: string): void {
    const totals = new Map([...summary.matchAll(/(\w[\w ]*)=(\d+)/g)].map(([, key, n]) => [key, Number(n)]));
    const sum = (...keys: string[]): number => keys.reduce((all, key) => all + (totals.get(key) ?? 0), 0);
    // Each failed subtest is listed under its test's name.
    const failures = new Map(this.failures.toReversed().map((test) => [test.titles.join(' '), test]));
    const tests = [
      ...[...failures.values()].reverse().map(toFailure),
      ...this.others.filter(({ titles }) => !failures.has(titles.join(' '))),
    ];
    const skipped = sum('skipped', 'expected failures');
    const counts = { passed: Math.max(ran - failures.size - skipped, 0), failed: failures.size, skipped };
    const hidesTests = this.failures.some(
      ({ titles: [owner, title = ''] }) => owner === LOAD_ERROR || HOOK.test(title),
    );
    this.runs.push({
      runner: 'unittest',
      tests,
      counts,
      namesAll: !hidesTests && isSameCount(counts, countTests(tests)),
      isComplete: !hidesTests && this.failures.length === sum('failures', 'errors', 'unexpected successes'),
    });
    this.others = [];
    this.failures = [];
    this.started = undefined;
    this.ran = undefined;
  }
}

/** Since Python 3.11 the brackets hold the method's name as well as its class's. */
function titlesOf([, method = '', owner = '']: RegExpExecArray): string[] {
  return [owner.endsWith(`.${method}`) ? owner.slice(0, -method.length - 1) : owner, method];
}

function toFailure(test: PrintedTest): PrintedTest {
  const { titles, detail = '' } = test;
  const [owner = '', title = ''] = titles;
  const frames = [...detail.matchAll(/^ {2}File "(.+)", line \d+/gm)].map(([, path = '']) => path);
  return {
    ...test,
    titles: owner === LOAD_ERROR ? [title] : HOOK.test(title) ? [owner] : titles,
    file: frames.find((path) => !/\/lib\/python[\d.]*\/|^</.test(path)),
    // The error follows the last traceback, whose lines are all indented.
    message: detail.split(/^Traceback .*\n(?: .*\n)*/m).at(-1),
  };
}
