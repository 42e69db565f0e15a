import { join, posix } from 'node:path';
import { errorLinesOf, onePerTest } from '../parsers/pytest.js';
import { countTests, type PrintedTest } from '../parsers/run.js';
import type { ProjectPaths } from '../project-paths.js';
import { PYTEST_REPORT } from '../reporting-env.js';
import type { PlacedRun } from '../test-cases.js';
import type { ReadRequest } from '../test-results.js';
import { freshReport } from './fresh-report.js';
import type { JunitCase } from './junit.js';

/** The run with every test named, from the report that `reportingEnv` asked for. Unchanged without one. */
export function withPytestReport(run: PlacedRun, request: ReadRequest, paths: ProjectPaths): PlacedRun {
  const report = freshReport(join(request.reportDir, PYTEST_REPORT), request.startedAt);
  if (typeof report === 'string') return run;
  // The report's names start at pytest's root folder, which may lie above or below where it ran.
  const folders = [...(run.directory ? [run.directory] : []), run.folder].flatMap((each) =>
    withParents(paths.relative(each, '.') ?? '.'),
  );
  const found = report.cases.flatMap((each) => toTest(each, folders, paths) ?? []);
  const tests = onePerTest(found);
  const { passed, failed } = countTests(tests);
  // A pytest that some test started may have written it, if the outer one never got to.
  const agrees =
    run.counts &&
    failed <= run.counts.failed &&
    failed > 0 === run.counts.failed > 0 &&
    passed <= run.counts.passed;
  if (found.length < report.cases.length || !agrees) return run;
  return {
    ...run,
    tests,
    counts: undefined,
    unnamedFailures: 0,
    namesAll: run.isComplete,
    isComplete:
      run.isComplete && tests.every(({ titles, status }) => titles.length > 0 || status !== 'failed'),
  };
}

/** The report joins folders, the file and classes with dots. Only the files on disk tell them apart. */
function toTest(
  { className, name, status, message, detail }: JunitCase,
  folders: string[],
  paths: ProjectPaths,
): PrintedTest | undefined {
  const parts = (className || name).split('.');
  for (let length = parts.length; length > 0; length -= 1) {
    const path = parts.slice(0, length).join('/');
    const file = paths.find(`${path}.py`, folders) ?? paths.find(path.replace(/\/([^/]*)$/, '.$1'), folders);
    if (file === undefined) continue;
    const titles = className ? [...parts.slice(length), name] : [];
    return { file: join(paths.root, file), titles, status, detail, message: errorLinesOf(detail) || message };
  }
  return undefined;
}

function withParents(folder: string): string[] {
  return folder === '.' ? ['.'] : [folder, ...withParents(posix.dirname(folder))];
}
