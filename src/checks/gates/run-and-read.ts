import { closeSync, mkdirSync, mkdtempSync, openSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { removeTreeSync } from '../../base/remove-tree.js';
import type { Check, CheckResult, JobSandbox } from '../check.js';
import { runCheck } from '../check.js';
import type { ResultsReader } from '../results/reader.js';
import { reportingEnv } from '../results/reporting-env.js';
import type { TestResults } from '../results/test-results.js';
import type { GateSpec } from './spec.js';

export interface ReadingTools {
  reader: ResultsReader;
  /** A folder that checks may write to. */
  scratch: string;
}

export interface ReadCheck {
  result: CheckResult;
  /** Absent where the output could not be read. */
  results?: TestResults;
}

/** Runs a check, and reads what it says of its tests. */
export async function runAndRead(
  sandbox: JobSandbox,
  check: Check & Pick<GateSpec, 'results'>,
  { reader, scratch }: ReadingTools,
): Promise<ReadCheck> {
  const { cwd, top } = sandbox;
  const line = check.run;
  const folder = mkdtempSync(join(scratch, 'results-'));
  const [outputFile, reportDir] = [join(folder, 'output'), join(folder, 'reports')];
  mkdirSync(reportDir);
  const descriptor = openSync(outputFile, 'wx');
  let isSaved = true;
  const save = (chunk: Buffer): void => {
    try {
      writeFileSync(descriptor, chunk);
    } catch {
      // A full disk is reported elsewhere. Part of an output must not be read as all of it.
      isSaved = false;
    }
  };
  try {
    const startedAt = Date.now();
    const env = { ...check.env, ...reportingEnv({ line, cwd, reportDir, env: sandbox.env }) };
    const result = await runCheck(sandbox, { ...check, env }, save);
    if (result.verdict === 'cancelled' || !isSaved) return { result };
    const exitCode = result.verdict === 'passed' ? 0 : result.exitCode;
    const request = {
      outputFile,
      cwd,
      line,
      results: check.results,
      reportDir,
      startedAt,
      exitCode: exitCode ?? 1,
    };
    const read = await reader.read(request);
    const results = read && top !== undefined ? withPathsFromTop(read, relative(top, cwd)) : read;
    return { result, results: results && { ...results, isWhole: results.isWhole && exitCode !== undefined } };
  } finally {
    closeSync(descriptor);
    removeTreeSync(folder);
  }
}

/** Tests are named from where the gate starts, and their files are compared with git's paths. */
function withPathsFromTop(results: TestResults, folder: string): TestResults {
  const tests = results.tests.map((test) => ({
    ...test,
    file: test.file && join(folder, test.file),
    mentions: test.mentions?.map((path) => join(folder, path)),
  }));
  return { ...results, tests };
}
