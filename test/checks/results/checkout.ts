import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { narrowRun, outcomeOfNarrowRun } from '../../../src/checks/results/narrow.js';
import { readResults } from '../../../src/checks/results/read-results.js';
import { reportingEnv } from '../../../src/checks/results/reporting-env.js';
import type {
  ReadRequest,
  TestCase,
  TestResults,
  TestStatus,
} from '../../../src/checks/results/test-results.js';

export const OWN_MODULES = join(import.meta.dirname, '../../../node_modules');

/** A scratch folder in which gates run with an environment of their own. */
export class Checkout {
  private readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), 'results-')));
  readonly root = join(this.scratch, 'work tree');
  readonly env: Record<string, string> = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: this.scratch,
    npm_config_update_notifier: 'false',
  };

  constructor(files: Record<string, string> = {}) {
    onTestFinished(() => rmSync(this.scratch, { recursive: true, force: true }));
    mkdirSync(this.root);
    this.write(files);
  }

  write(files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), text);
    }
  }

  withModules(modules: string): this {
    symlinkSync(modules, join(this.root, 'node_modules'));
    this.env.PATH += `:${modules}/.bin`;
    return this;
  }

  /** A request to read `output`, as if `line` had printed it. */
  printed(line: string, output: string, exitCode = 1): ReadRequest {
    const reportDir = mkdtempSync(join(this.scratch, 'run-'));
    const outputFile = join(reportDir, 'output');
    writeFileSync(outputFile, output);
    return { outputFile, cwd: this.root, line, reportDir, startedAt: Date.now(), exitCode };
  }

  async run(line: string, results?: string): Promise<ReadRequest> {
    const request = this.printed(line, '');
    const output = openSync(request.outputFile, 'a');
    const env = { ...this.env, ...reportingEnv({ ...request, env: this.env }) };
    const child = spawn('sh', ['-c', line], { cwd: this.root, env, stdio: ['ignore', output, output] });
    const [exitCode] = await once(child, 'exit');
    closeSync(output);
    return { ...request, results, exitCode };
  }

  async read(line: string, results?: string): Promise<TestResults> {
    const request = await this.run(line, results);
    const read = await readResults(request);
    if (!read) throw new Error(`could not read:\n${readFileSync(request.outputFile, 'utf8')}`);
    return read;
  }

  /** Runs only `tests` of the gate, and says what became of each. */
  async narrow(line: string, tests: TestCase[], only?: string) {
    const narrow = await narrowRun({ cwd: this.root, line, tests, only });
    if (!narrow) throw new Error(`could not narrow ${line}`);
    const results = await readResults(await this.run(narrow.line));
    return { results, outcomes: [...outcomeOfNarrowRun(results, tests).values()] };
  }
}

export function failuresOf({ tests }: TestResults): TestCase[] {
  return tests.filter(({ status }) => status === 'failed');
}

export function namesOf(results: TestResults | undefined, status: TestStatus): string[] {
  return (results?.tests ?? [])
    .filter((test) => test.status === status)
    .map(({ name }) => name)
    .sort();
}
