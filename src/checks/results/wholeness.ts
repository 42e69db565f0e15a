import { isInert, mayRunTests } from './command/runners.js';
import { type Program, programsIn, type Step, stepsWithin } from './command/steps.js';
import type { Run } from './parsers/run.js';

/** Options that stop a runner early, or that fail it for another reason than a test. */
const HIDING_OPTION =
  /\s(--?(bail|exitfirst|maxfail|fail-?fast|stop-on-failure|sw|stepwise|check-coverage|100|cov-fail-under)\b|--test-coverage-(lines|branches|functions))/;

/** Whether the failures that `runs` name are all that is wrong with the gate. False when unsure. */
export function isWhole(steps: readonly Step[], runs: readonly Run[], exitCode: number): boolean {
  if (!runs.every((run) => run.isComplete)) return false;
  if (exitCode === 0) return true;
  // Shells report a command that was not found or was killed with these.
  if (exitCode < 0 || exitCode > 125) return false;

  const last = lastProgram(steps);
  if (!last || HIDING_OPTION.test(` ${last.text}`)) return false;
  const earlier = programsIn(steps).filter((program) => program !== last);
  // An unknown command may have printed the failures, and then the last one never ran.
  if (earlier.some(({ runner, words }) => !runner && mayRunTests(words))) return false;

  const runner = last.runner ?? runnerOfTestFile(last, runs);
  const own = runs.filter((run) => run.runner === runner);
  const hasFailed = (run: Run): boolean => run.tests.some(({ status }) => status === 'failed');
  const failed = runs.filter(hasFailed);
  return (
    own.length === earlier.filter((program) => program.runner === runner).length + 1 &&
    failed.length === 1 &&
    failed[0] === own.at(-1)
  );
}

/** The program that gives the line its exit code, if nothing that matters would run after it. */
function lastProgram(steps: readonly Step[]): Program | undefined {
  const last = steps.findLast((step) => step.type !== 'program' || !isInert(step.words));
  if (!last || last.type === 'program') return last;
  if (last.type === 'other') return undefined;
  if (last.type === 'call' && (last.isFanOut || /\b(c8|nyc)\b/.test(last.lead))) return undefined;
  return lastProgram(stepsWithin(last));
}

/** A test file may be run as a program, and the user may name the report of a program that we don't know. */
function runnerOfTestFile({ words }: Program, runs: readonly Run[]): Run['runner'] | undefined {
  const runner = runs.at(-1)?.runner;
  if (runner === 'junit') return runner;
  const isTestFile =
    words[0] === 'node' && /(^|\/)tests?\/|\.(test|spec)\.|^tests?\.\w+$/.test(words.at(-1) ?? '');
  return isTestFile && (runner === 'tap' || runner === 'node:test') ? runner : undefined;
}
