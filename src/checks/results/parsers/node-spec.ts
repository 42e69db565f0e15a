import { groupBy } from '../../../base/group-by.js';
import { addDetail, MAX_TESTS, type OutputParser, type PrintedTest, type Run } from './run.js';

interface Entry extends PrintedTest {
  isParent: boolean;
}

interface Failure {
  title: string;
  file: string | undefined;
  isAtStart: boolean;
  detail?: string;
}

const RESULT = /^((?: {2})*)([✔✖﹣⚠▶]) (.*)$/;
const ENDING = / \([\d.]+ms\)( # .*)?$/;
const MAX_RECENT_LINES = 30;

/** node:test's `spec` reporter. Tests print into the tree, so only the list after the summary says what failed. */
export class NodeSpecParser implements OutputParser {
  private readonly runs: Run[] = [];
  private entries: Entry[] = [];
  private suites: string[] = [];
  private summary = new Map<string, number>();
  private failures: Failure[] | undefined;
  private place: string | undefined;
  private recent: string[] = [];
  private hasOtherError = false;

  read(line: string): void {
    if (this.failures && this.readFailure(line, this.failures)) return;
    const [, key, count] = /^ℹ (tests|suites|pass|fail|cancelled|duration_ms) ([\d.]+)$/.exec(line) ?? [];
    const result = RESULT.exec(line);
    const hasEnded = this.summary.has('duration_ms');
    if (line === '✖ failing tests:' && hasEnded) this.failures = [];
    else if (key) {
      if (hasEnded) this.end();
      this.summary.set(key, Number(count));
    } else if (result) {
      if (hasEnded) this.end();
      this.readResult(result);
    } else if (/^ℹ Error: .*coverage/.test(line)) this.hasOtherError = true;
    else if (this.recent.push(line) > MAX_RECENT_LINES) this.recent.shift();
  }

  end(): Run[] {
    if (this.summary.has('duration_ms')) this.runs.push(this.toRun());
    this.entries = [];
    this.suites = [];
    this.summary = new Map();
    this.failures = undefined;
    this.hasOtherError = false;
    return this.runs;
  }

  private readResult([, indent = '', mark, rest = '']: RegExpExecArray): void {
    const depth = indent.length / 2;
    const ending = ENDING.exec(rest);
    const title = ending ? rest.slice(0, ending.index) : rest.replace(/ # (SKIP|TODO)$/, '');
    if (depth > this.suites.length || this.entries.length > MAX_TESTS) return;
    if (mark === '▶' && !ending) {
      this.suites = [...this.suites.slice(0, depth), title];
      return;
    }
    const isParent = this.suites[depth] === title;
    const titles = [...this.suites.slice(0, depth), title];
    if (isParent) this.suites.length = depth;
    const isSkipped = mark === '﹣' || mark === '⚠' || ending?.[1] !== undefined;
    const status = isSkipped ? 'skipped' : mark === '✖' ? 'failed' : 'passed';
    this.entries.push({
      titles,
      status,
      isParent,
      detail: status === 'failed' ? this.recent.join('\n') : undefined,
    });
    this.recent = [];
  }

  /** False for a line that is past the list of failures. */
  private readFailure(line: string, failures: Failure[]): boolean {
    const result = RESULT.exec(line);
    if (line.startsWith('test at ')) this.place = line.slice('test at '.length);
    else if (result?.[1] === '' && this.place !== undefined) {
      const rest = result[3] ?? '';
      const isTodo = result[2] !== '✖' || ENDING.exec(rest)?.[1] !== undefined;
      const file = this.place.replace(/:\d+:\d+$/, '');
      failures.push({
        title: isTodo ? '' : rest.replace(ENDING, ''),
        file,
        isAtStart: this.place.endsWith(':1:1'),
      });
      this.place = undefined;
    } else if (result?.[1] === '' || line.startsWith('ℹ tests')) return false;
    else if (line === '' || line.startsWith('  ')) addDetail(failures.at(-1), line.slice(2));
    return true;
  }

  private toRun(): Run {
    const total = (key: string): number => this.summary.get(key) ?? 0;
    const listed = (this.failures ?? []).filter(({ title }) => title !== '');
    const unmatched = groupBy(listed, ({ title }) => title);
    const tests: PrintedTest[] = [];
    let mayHideTests = this.hasOtherError || total('cancelled') > 0;
    for (const { isParent, titles, status, detail } of this.entries) {
      const title = titles.at(-1) ?? '';
      const failure = status === 'failed' ? unmatched.get(title)?.shift() : undefined;
      if (status !== 'failed' && !isParent) tests.push({ titles, status });
      if (!failure) continue;
      const { file } = failure;
      const isWholeFile = failure.isAtStart && file !== undefined && title.endsWith(file);
      mayHideTests ||= isParent || isWholeFile;
      tests.push(
        isWholeFile
          ? { titles: [], file, status, detail: detail || failure.detail }
          : { titles, file, status, detail: failure.detail },
      );
    }
    const strays = [...unmatched.values()].flat();
    for (const { title, file, detail } of strays)
      tests.push({ titles: [title], file, detail, status: 'failed' });

    const namesAll = this.entries.length === total('tests') + total('suites');
    const failedParents = this.entries.filter(
      ({ isParent, status }) => isParent && status === 'failed',
    ).length;
    const isEveryFailureListed =
      listed.length <= total('fail') && total('fail') <= listed.length + failedParents;
    const counts = {
      passed: total('pass'),
      failed: listed.length,
      skipped: total('tests') - total('pass') - total('fail') - total('cancelled'),
    };
    return {
      runner: 'node:test',
      tests,
      counts: namesAll ? undefined : counts,
      namesAll,
      isComplete: isEveryFailureListed && strays.length === 0 && !mayHideTests,
    };
  }
}
