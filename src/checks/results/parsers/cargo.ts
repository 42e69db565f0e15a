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

const TARGET = /^ +(?:Running (?:unittests )?(\S+) \(.*?([^/]+)-[0-9a-f]{16}(?:\.exe)?\)|Doc-tests (\S+))$/;
const RESULT = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ok$|ignored\b)/;

/** `cargo test`. Each target's closing list says what failed, since tests can print into the lines before it. */
export class CargoParser implements OutputParser {
  private readonly tests: PrintedTest[] = [];
  private readonly counts = { passed: 0, failed: 0, skipped: 0 };
  private readonly compilerErrors: { detail?: string } = {};
  private isInCompilerError = false;
  private group: string | undefined;
  private file: string | undefined;
  private isRunning = false;
  private outputs = new Map<string, { detail?: string }>();
  private output: { detail?: string } | undefined;
  private listed: string[] | undefined;
  private finishedTargets = 0;
  private failedTargets = 0;
  /** Cargo gives this total only with `--no-fail-fast`. Otherwise it has stopped at the first. */
  private reportedFailedTargets = 0;
  private hasOtherError = false;

  read(line: string): void {
    if (this.isRunning) this.readTests(line);
    else this.readCargo(line);
  }

  end(): Run[] {
    if (this.finishedTargets === 0 && this.tests.length === 0) return [];
    const { tests, counts } = this;
    const named = countTests(tests);
    const ranAll =
      this.failedTargets === this.reportedFailedTargets && !this.isRunning && !this.hasOtherError;
    return [
      {
        runner: 'cargo',
        tests,
        counts,
        namesAll: ranAll && isSameCount(counts, named),
        isComplete: ranAll && named.failed === counts.failed,
        isFragment: this.finishedTargets === 0,
      },
    ];
  }

  private readCargo(line: string): void {
    const [, file, binary, documented] = TARGET.exec(line) ?? [];
    const uncompiled = /^error: could not compile `(.+?)`/.exec(line)?.[1];
    if (binary ?? documented) {
      this.file = file;
      this.group = documented ? `${documented} (doc)` : `${binary} (${file})`;
    } else if (/^running \d+ tests?$/.test(line)) this.isRunning = true;
    else if (/^error: \d+ targets? failed/.test(line))
      this.reportedFailedTargets += numberBefore(line, 'targets?');
    else if (uncompiled) {
      if (!this.tests.some(({ group }) => group === uncompiled))
        this.addBroken(uncompiled, this.compilerErrors.detail);
    } else {
      if (/^(error|warning)\b/.test(line)) this.isInCompilerError = line.startsWith('error');
      if (this.isInCompilerError) addDetail(this.compilerErrors, line);
    }
  }

  private readTests(line: string): void {
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    const [, name, verdict] = this.listed ? [] : (RESULT.exec(line) ?? []);
    // Within a failure's output, such a line is the test's own.
    if (/^test result: (ok|FAILED)\. \d+ passed/.test(line) && !this.output) this.finishTarget(line);
    else if (/^error: test failed, to rerun/.test(line) && !this.output) {
      this.addBroken(this.group ?? 'cargo', 'The test program ended before its summary.');
      this.resetTarget();
    } else if (line === 'failures:') {
      this.listed = [];
      this.output = undefined;
    } else if (heading !== undefined) {
      this.output = {};
      this.outputs.set(heading, this.output);
    } else if (this.output) addDetail(this.output, line);
    else if (this.listed && line.startsWith('    ')) addTest(this.listed, line.slice(4));
    else if (name)
      addTest(this.tests, {
        group: this.group,
        titles: [stable(name)],
        status: verdict === 'ok' ? 'passed' : 'skipped',
      });
  }

  private finishTarget(summary: string): void {
    for (const name of this.listed ?? []) {
      const detail = this.outputs.get(name)?.detail;
      const documented = /^(\S+) - .*\(line \d+\)$/.exec(name)?.[1];
      addTest(this.tests, {
        group: this.group,
        titles: [stable(name)],
        status: 'failed',
        file: documented ?? (this.file?.startsWith('src/') ? undefined : this.file),
        // rustdoc splits its filters at spaces.
        filters: [documented ?? name],
        detail,
        message: detail?.replace(/^.*?thread '.*?panicked at /s, '').replace(/\nstack backtrace:.*/s, ''),
      });
    }
    this.counts.passed += numberBefore(summary, 'passed');
    this.counts.failed += numberBefore(summary, 'failed');
    this.counts.skipped += numberBefore(summary, 'ignored');
    this.finishedTargets += 1;
    if (summary.includes('FAILED')) this.failedTargets += 1;
    this.resetTarget();
  }

  private addBroken(group: string, detail: string | undefined): void {
    addTest(this.tests, { group, titles: [], status: 'failed', detail });
    this.counts.failed += 1;
    this.hasOtherError = true;
  }

  private resetTarget(): void {
    this.isRunning = false;
    this.listed = undefined;
    this.outputs = new Map();
  }
}

/** A documentation test is named by its line, which any edit above it changes. */
function stable(name: string): string {
  return name.replace(/ \(line \d+\)$/, '');
}
