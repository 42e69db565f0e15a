import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { commandsOf, type Program } from '../command/steps.js';
import { forEachLine } from '../output-lines.js';
import { addTest, type PrintedTest } from '../parsers/run.js';
import type { ProjectPaths } from '../project-paths.js';
import type { PlacedRun } from '../test-cases.js';
import type { ReadRequest } from '../test-results.js';
import { freshReport } from './fresh-report.js';
import type { JunitCase } from './junit.js';

const USUAL_REPORTS = {
  maven: '**/target/{surefire,failsafe}-reports/TEST-*.xml',
  gradle: '**/build/test-results/**/TEST-*.xml',
};

/** One run from the JUnit files that the user named, or that Maven or Gradle wrote. */
export async function reportRun(
  request: ReadRequest,
  programs: Program[],
  paths: ProjectPaths,
): Promise<PlacedRun | undefined> {
  const builder = programs.findLast(({ runner }) => runner === 'maven' || runner === 'gradle');
  const tool = builder?.runner === 'maven' || builder?.runner === 'gradle' ? builder.runner : undefined;
  const pattern = request.results ?? (tool && USUAL_REPORTS[tool]);
  if (pattern === undefined) return undefined;

  const files = globSync(pattern, {
    cwd: request.cwd,
    dot: true,
    followSymbolicLinks: false,
    ignore: ['**/node_modules/**', '.git/**'],
  }).sort();
  const reports = files.map((file) => freshReport(join(request.cwd, file), request.startedAt));
  if (reports.every((report) => typeof report === 'string')) return undefined;
  const tests: PrintedTest[] = [];
  for (const [at, report] of reports.entries()) {
    if (typeof report === 'string') continue;
    for (const each of report.cases) addTest(tests, toTest(each, files[at] ?? '', paths));
  }
  const isAllRead = reports.every(
    (report) => report === 'stale' || (report !== 'unreadable' && !report.hasUnnamedFailures),
  );
  // A class that could not be set up is reported as one case, in place of its tests.
  const hidesTests = tests.some(
    ({ status, titles }) =>
      status === 'failed' && /^(|initializationError|classMethod|executionError)$/.test(titles.at(-1) ?? ''),
  );
  const isComplete =
    isAllRead &&
    !hidesTests &&
    (!tool || request.exitCode === 0 || (await failedOnlyInTests(request.outputFile)));
  return {
    runner: tool ?? 'junit',
    tests,
    // Gradle leaves the old report of a task that is up to date, so a stale one may stand for tests that exist.
    namesAll: isComplete && !reports.includes('stale'),
    isComplete,
    folder: builder?.folder ?? '.',
    nth: builder && tool ? commandsOf(programs, tool, builder.folder).indexOf(builder) : 0,
  };
}

function toTest(
  { suites, className, name, file, status, message, detail }: JunitCase,
  report: string,
  paths: ProjectPaths,
): PrintedTest {
  // A class is more specific than its suite, whose name may hold a date. node:test calls every class `test`.
  const owners = className === '' || className === 'test' ? suites : [className];
  const module = /^(.*?)(?:^|\/)(?:target|build)\//.exec(report)?.[1] || '.';
  const classPath = className.replace(/\$.*/, '').replaceAll('.', '/');
  const sources = [className, `src/test/java/${classPath}.java`, `src/test/kotlin/${classPath}.kt`];
  const source = sources.map((each) => paths.find(each, [module])).find((each) => each !== undefined);
  return {
    titles: [...owners.filter((owner) => owner !== name), name],
    file: file ?? (source && posix.join(paths.root, source)),
    status,
    detail: status === 'failed' ? [message, detail].join('\n') : undefined,
    message: message && detail?.includes(message) ? detail : undefined,
  };
}

/** Whether Maven or Gradle blamed tests, nothing else, and skipped no module for it. */
async function failedOnlyInTests(outputFile: string): Promise<boolean> {
  let failedTasks = 0;
  let blamesTests = 0;
  let hasVerdict = false;
  let hasOtherError = false;
  await forEachLine(outputFile, (line) => {
    if (/^\[ERROR\] Failed to execute goal |^Execution failed for task /.test(line)) failedTasks += 1;
    if (/^\[ERROR\] Failed to execute goal .*There are test failures|^> There were failing tests/.test(line))
      blamesTests += 1;
    hasVerdict ||= /^(\[INFO\] BUILD FAILURE|BUILD FAILED)/.test(line);
    hasOtherError ||= /^\[INFO\] .* SKIPPED$|forked VM terminated|skipAfterFailureCount/.test(line);
  });
  return hasVerdict && failedTasks > 0 && failedTasks === blamesTests && !hasOtherError;
}
