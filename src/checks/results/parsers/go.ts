import type { TestStatus } from '../test-results.js';
import {
  addDetail,
  addTest,
  countTests,
  MAX_TESTS,
  type OutputParser,
  type PrintedTest,
  type Run,
} from './run.js';

/** Not anchored, because a test's own output may lack its line break. */
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE_END = /^(ok {2}|FAIL)\t(\S+)(?:\t.*| \[(?:build|setup) failed\])$/;
const STATUSES: Record<string, TestStatus> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };

/** What one package has printed so far. */
interface Package {
  results: Map<string, TestStatus>;
  /** By test. What no test printed is under ''. */
  logs: Map<string, { detail?: string }>;
  current: string;
  isVerbose: boolean;
  /** Whether the tests printed their closing `FAIL`, which they don't after a panic or `os.Exit`. */
  hasClosed: boolean;
}

/** `go test`, plain or with `-v` or `-json`. */
export class GoParser implements OutputParser {
  private readonly tests: PrintedTest[] = [];
  /** With `-json`, packages are interleaved. Plain output is all under ''. */
  private readonly open = new Map<string, Package>();
  private readonly buildErrors = new Map<string, { detail?: string }>();
  private buildError: { detail?: string } | undefined;
  private packages = 0;
  /** Packages that passed without naming their tests. */
  private quietPasses = 0;
  private namesAll = true;
  private isComplete = true;

  read(line: string): void {
    const event = line.startsWith('{"') ? parseEvent(line) : undefined;
    if (!event) this.readText(line, '');
    else if (event.output !== undefined) this.readText(event.output.replace(/\n$/, ''), event.source);
  }

  end(): Run[] {
    if (this.packages === 0) return [];
    const counts = countTests(this.tests);
    counts.passed += this.quietPasses;
    const isCutOff = [...this.open.values()].some(({ results }) => results.size > 0);
    const isComplete = this.isComplete && !isCutOff;
    return [{ runner: 'go', tests: this.tests, counts, namesAll: this.namesAll && isComplete, isComplete }];
  }

  private readText(line: string, source: string): void {
    const state: Package = this.open.get(source) ?? {
      results: new Map(),
      logs: new Map(),
      current: '',
      isVerbose: false,
      hasClosed: false,
    };
    this.open.set(source, state);
    const [, verdict, name] = PACKAGE_END.exec(line) ?? [];
    const [, word = '', finished] = RESULT.exec(line) ?? [];
    const started = /=== (?:RUN|CONT|NAME) +(\S+)$/.exec(line)?.[1];
    const building = /^# (\S+?)(?:_test)?(?: \[\S+\])?$/.exec(line)?.[1];
    if (name) {
      this.finishPackage(name, verdict === 'FAIL', state);
      this.open.delete(source);
    } else if (building && !building.startsWith('[')) {
      this.buildError = {};
      if (this.buildErrors.size < MAX_TESTS) this.buildErrors.set(building, this.buildError);
    } else if (this.buildError && /^\S+\.go:\d+:/.test(line)) addDetail(this.buildError, line);
    else if (state.logs.size > MAX_TESTS || state.results.size > MAX_TESTS) this.isComplete = false;
    else if (finished) {
      // With `-count`, one failure among the repeats stands.
      if (state.results.get(finished) !== 'failed') state.results.set(finished, STATUSES[word] ?? 'failed');
      state.current = word === 'FAIL' ? finished : '';
    } else if (started) {
      state.current = started;
      state.isVerbose = true;
    } else if (line === 'FAIL' || line === 'PASS') {
      state.hasClosed = state.results.size > 0;
      state.current = '';
    } else {
      if (/^(panic|fatal error): /.test(line)) state.hasClosed = false;
      const log = state.logs.get(state.current) ?? {};
      state.logs.set(state.current, log);
      addDetail(log, line);
    }
  }

  private finishPackage(
    group: string,
    hasFailed: boolean,
    { results, logs, isVerbose, hasClosed }: Package,
  ): void {
    this.packages += 1;
    this.buildError = undefined;
    this.namesAll &&= isVerbose;
    if (!hasFailed && !isVerbose) this.quietPasses += 1;
    // A failure that a passing package printed is some test's own output.
    const real = [...results].filter(([, status]) => (status === 'failed' ? hasFailed : isVerbose));
    const parents = new Set(real.flatMap(([name]) => ancestorsOf(name)));
    const failedByChild = new Set(
      real.flatMap(([name, status]) => (status === 'failed' ? ancestorsOf(name) : [])),
    );
    for (const [name, status] of real) {
      if ((status === 'failed' ? failedByChild : parents).has(name)) continue;
      const detail = status === 'failed' ? logs.get(name)?.detail : undefined;
      const file = /([^\s:]+_test\.go):\d+/.exec(detail ?? '')?.[1];
      const message = detail?.replace(/\n+goroutine \d+ .*/s, '');
      addTest(this.tests, { group, titles: name.split('/'), status, file, detail, message });
    }
    if (!hasFailed) return;
    const hasFailedTest = real.some(([, status]) => status === 'failed');
    this.isComplete &&= hasClosed && hasFailedTest;
    if (hasFailedTest) return;
    const printed = [...logs.values()].at(-1)?.detail;
    const detail =
      this.buildErrors.get(group)?.detail ?? printed ?? [...this.buildErrors.values()].at(-1)?.detail;
    addTest(this.tests, { group, titles: [], status: 'failed', detail });
  }
}

function ancestorsOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}

function parseEvent(line: string): { source: string; output: string | undefined } | undefined {
  if (!line.includes('"Action":')) return undefined;
  try {
    const event: Record<string, unknown> = JSON.parse(line);
    return {
      source: String(event.Package ?? ''),
      output: typeof event.Output === 'string' ? event.Output : undefined,
    };
  } catch {
    return undefined;
  }
}
