import { commandsOf, type Program, programsIn, stepsOf } from './command/steps.js';
import { consoleRuns, type LabelledRun } from './console-runs.js';
import { countTests, MAX_TESTS } from './parsers/run.js';
import { ProjectPaths } from './project-paths.js';
import { withPytestReport } from './reports/pytest-report.js';
import { reportRun } from './reports/report-run.js';
import { type PlacedRun, testCasesOf } from './test-cases.js';
import { numberRepeats } from './test-names.js';
import type { ReadRequest, TestCounts, TestResults, TestStatus } from './test-results.js';
import { isWhole } from './wholeness.js';

/** Reads a gate's results on the calling thread. */
export async function readResults(request: ReadRequest): Promise<TestResults | undefined> {
  const steps = stepsOf(request.line, request.cwd);
  const programs = programsIn(steps);
  const paths = new ProjectPaths(request.cwd);
  const placed = placeRuns(await consoleRuns(request.outputFile, request.cwd, programs), programs);
  const hasOnePytest = placed.filter(({ runner }) => runner === 'pytest').length === 1;
  const printed = placed.map((run) =>
    run.runner === 'pytest' && hasOnePytest ? withPytestReport(run, request, paths) : run,
  );
  const reported = await reportRun(request, programs, paths);
  // The user's reports hold the same tests as the console, under other names.
  const replacesConsole = request.results !== undefined && reported !== undefined;
  const runs = replacesConsole ? [reported] : [...printed, ...(reported ? [reported] : [])];
  if (runs.length === 0) return undefined;
  // Only the console shows an error outside the tests.
  const witnesses = replacesConsole && printed.length > 0 ? printed : runs;
  const isTrusted =
    request.results === undefined ||
    (reported?.isComplete === true && failuresIn(runs) >= failuresIn(witnesses));

  const tests = numberRepeats(runs.flatMap((run) => testCasesOf(run, paths)));
  const isCut = tests.length > MAX_TESTS;
  return {
    runner: [...new Set(runs.map(({ runner }) => runner))].sort().join('+'),
    tests: isCut ? tests.filter(({ status }) => status === 'failed').slice(0, MAX_TESTS) : tests,
    counts: sum(runs.map((run) => run.counts ?? countTests(run.tests))),
    namesAll: !isCut && isTrusted && runs.every((run) => run.namesAll),
    isWhole: !isCut && isTrusted && isWhole(steps, witnesses, request),
  };
}

/** Pairs each runner's runs with its commands, in order. */
function placeRuns(runs: LabelledRun[], programs: Program[]): PlacedRun[] {
  const unused = new Set(programs);
  return runs.map((run) => {
    const commands = programs.filter(
      ({ runner, folder }) => runner === run.runner && folder === (run.workspace ?? folder),
    );
    const isUnused = (each: Program): boolean => unused.has(each) && each.runner === run.runner;
    // No banner says that a workspace's output has ended, so one run too many there is a later command's.
    const later = commands[0] ? programs.slice(programs.indexOf(commands[0])) : [];
    const command = commands.find(isUnused) ?? later.find(isUnused) ?? commands.at(-1);
    if (!command) return { ...run, folder: run.workspace ?? programs.at(-1)?.folder ?? '.', nth: 0 };
    unused.delete(command);
    const { folder } = command;
    return { ...run, folder, nth: commandsOf(programs, run.runner, folder).indexOf(command) };
  });
}

function failuresIn(runs: PlacedRun[]): number {
  return sum(runs.map((run) => countTests(run.tests))).failed;
}

function sum(counts: TestCounts[]): TestCounts {
  const total = (status: TestStatus): number => counts.reduce((sum, each) => sum + each[status], 0);
  return { passed: total('passed'), failed: total('failed'), skipped: total('skipped') };
}
