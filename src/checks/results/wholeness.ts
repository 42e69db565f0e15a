import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { readSmallFile } from './command/project-files.js';
import { isInert, mayRunTests, type TestRunner } from './command/runners.js';
import { type Program, programsIn, type Step, stepsWithin } from './command/steps.js';
import type { Run } from './parsers/run.js';
import type { ReadRequest } from './test-results.js';

/** Options that stop a runner early, or that fail it for another reason than a test. */
const HIDING_OPTION =
  /[\s=](--?(bail|exitfirst|maxfail|(test\.)?fail-?fast|stop-on-failure|sw|stepwise)\b|--test-coverage-(lines|branches|functions))/;
/** nyc and c8 check their thresholds outside the runner. */
const COVERAGE_TOOL = /\b(c8|nyc)\b/;
/** These don't say that they stopped early, so their settings must be looked at. */
const SETTINGS: Partial<Record<TestRunner, string[]>> = {
  vitest: ['vite{,st}{,.*}.config.*', 'vitest.config.*'],
  jest: ['jest{,.*}.config.*', 'jest.config.*', 'package.json'],
  mocha: ['.mocharc*', 'package.json'],
  rspec: ['.rspec', 'spec/*_helper.rb', 'spec/support/**/*.rb'],
};
const HIDING_SETTING =
  /(?<!-)\bbail["']?\s*[:,](?!\s*(false|0)\b|\s*"[\^~\d])|^[^#\n]*(--fail-fast|\.fail_fast\s*=(?!\s*false))/m;

/** Whether the failures that `runs` name are all that is wrong with the gate. False when unsure. */
export function isWhole(
  steps: readonly Step[],
  runs: readonly Run[],
  { exitCode, cwd }: ReadRequest,
): boolean {
  if (!runs.every((run) => run.isComplete && !run.unnamedFailures)) return false;
  if (exitCode === 0) return true;
  // These stand for a command that timed out, was not found or was killed.
  if (exitCode < 0 || exitCode >= 124) return false;

  const last = lastProgram(steps);
  if (!last || mayHideMore(last, cwd)) return false;
  const earlier = programsIn(steps).filter((program) => program !== last);
  // An unknown command may have printed the failures, and then the last one never ran.
  if (earlier.some(({ runner, words }) => !runner && mayRunTests(words))) return false;

  const runner = last.runner ?? runnerOfOtherProgram(last, runs, earlier);
  const own = runs.filter((run) => run.runner === runner);
  const failed = runs.filter((run) => run.tests.some(({ status }) => status === 'failed'));
  return (
    own.length === earlier.filter((program) => program.runner === runner).length + 1 &&
    failed.length === 1 &&
    failed[0] === own.at(-1)
  );
}

/** The program that gives the line its exit code, if nothing that matters would run after it. */
function lastProgram(steps: readonly Step[]): Program | undefined {
  const at = steps.findLastIndex((step) => step.type !== 'program' || !isInert(step.words));
  const last = steps[at];
  // `exit $failed` and `echo $(check)` only look harmless.
  if (steps.slice(at + 1).some(({ text }) => /^exit |\$\(|`/.test(text))) return undefined;
  if (!last || last.type === 'program') return last;
  if (last.type === 'other') return undefined;
  if (last.type === 'call' && (last.isFanOut || COVERAGE_TOOL.test(last.lead))) return undefined;
  return lastProgram(stepsWithin(last));
}

function mayHideMore({ runner, words, text, lead, folder }: Program, root: string): boolean {
  if (HIDING_OPTION.test(` ${text}`) || COVERAGE_TOOL.test(lead)) return true;
  // After a failed test they skip the later phases and tasks, and Gradle skips other projects too.
  const goals = words.slice(1).filter((word) => !/^(-|clean$)/.test(word));
  if (runner === 'maven') return goals.at(-1) !== 'test';
  if (runner === 'gradle') return goals.join() !== 'test' || !words.includes('--continue');
  if ((runner === 'mocha' || runner === 'jest') && words.includes('-b')) return true;
  if (runner === 'unittest' && words.some((word) => /^-[vqbc]*f/.test(word))) return true;

  const patterns = runner && SETTINGS[runner];
  if (!patterns) return false;
  const cwd = join(root, folder);
  const named = words.flatMap(
    (word, at) =>
      /^--config=(.*)/.exec(word)?.[1] ?? (/^(-c|--config)$/.test(words[at - 1] ?? '') ? word : []),
  );
  return [...globSync(patterns, { cwd, dot: true }), ...named].some((file) =>
    HIDING_SETTING.test(readSmallFile(join(cwd, file)) ?? ''),
  );
}

/** A test file may be run as a program, and a program that we don't know may print TAP or write the named report. */
function runnerOfOtherProgram(
  { words }: Program,
  runs: readonly Run[],
  earlier: Program[],
): TestRunner | undefined {
  const runner = runs.at(-1)?.runner;
  if (earlier.some((program) => program.runner !== undefined)) return undefined;
  if (runner === 'junit' || (runner === 'tap' && mayRunTests(words)))
    return mayRunTests(words) ? runner : undefined;
  const isTestFile =
    words[0] === 'node' && /(^|\/)tests?\/|\.(test|spec)\.|^tests?\.\w+$/.test(words.at(-1) ?? '');
  return isTestFile && (runner === 'tap' || runner === 'node:test') ? runner : undefined;
}
