import { posix } from 'node:path';
import { stripControlCodes } from '../../base/text.js';
import type { TestRunner } from './command/runners.js';
import { goModuleOf, goPackageFolder } from './go-module.js';
import type { PrintedTest, Run } from './parsers/run.js';
import type { ProjectPaths } from './project-paths.js';
import type { Selector } from './selector.js';
import type { TestCase } from './test-results.js';

/** A run, with the command that started it. */
export type PlacedRun = Run & Pick<Selector, 'folder' | 'nth'>;

const MAX_MESSAGE_CHARACTERS = 600;
const MAX_FAILURES_WITH_MENTIONS = 2000;
const MAX_NAME_CHARACTERS = 1000;
/** The others print a file only for a failure, and a test's name must not change when it fails. */
const NAMES_FILES: readonly TestRunner[] = ['vitest', 'jest', 'pytest'];
/** Stack frames, and quoted source with its carets. */
const NOT_THE_MESSAGE =
  /^\s*(at |❯ |>? *\d+ ?\||\| +\^|\^+$|node:internal|Node\.js v|note: run with `RUST_BACKTRACE)/;

/** A run's tests, with names and paths that hold in any worktree. */
export function testCasesOf(run: PlacedRun, paths: ProjectPaths): TestCase[] {
  const base = (run.directory && paths.relative(run.directory, '.')) || run.folder;
  const module = run.runner === 'go' ? goModuleOf(paths.root, run.folder) : undefined;
  let failures = 0;
  return run.tests.map((printed) => {
    const folders = [
      ...new Set([(module && goPackageFolder(module, printed.group)) ?? base, run.folder, '.']),
    ];
    const test = withSpacedPath(printed, run, (path) => paths.find(path, folders) !== undefined);
    const found = test.file && paths.find(test.file, folders);
    // A name needs its file even if the run has since removed it. Elsewhere, a file that isn't there was misread.
    const file =
      found ?? (test.file && NAMES_FILES.includes(run.runner) ? paths.relative(test.file, base) : undefined);
    const name = paths.withoutRoot(nameOf(test, file, run)).slice(0, MAX_NAME_CHARACTERS);
    const { status, titles, group, filters, detail = '' } = test;
    if (status !== 'failed') return { name, status, ...(file && { file }) };

    const selector: Selector = {
      runner: run.runner,
      folder: run.folder,
      nth: run.nth,
      titles,
      group,
      filters,
    };
    const message = excerpt(paths.withoutRoot(stripControlCodes(test.message || detail)));
    const mentions = paths.mentionedIn(
      failures++ < MAX_FAILURES_WITH_MENTIONS ? detail : '',
      file ? [...folders, posix.dirname(file)] : folders,
    );
    return {
      name,
      status,
      ...(file && { file }),
      ...(message && { message }),
      ...(mentions.length > 0 && { mentions }),
      selector: JSON.stringify(selector),
    };
  });
}

/** jest's `my dir/a.test.js` may be a project's name and a path, or one path. */
function withSpacedPath(test: PrintedTest, { runner }: Run, exists: (path: string) => boolean): PrintedTest {
  const file = `${test.group} ${test.file}`;
  return runner === 'jest' && test.group && exists(file) ? { ...test, file, group: undefined } : test;
}

function nameOf(
  { titles, group }: PrintedTest,
  file: string | undefined,
  { runner, folder }: PlacedRun,
): string {
  const isNamedByFile = NAMES_FILES.includes(runner) || (titles.length === 0 && !group);
  // A Go package's path is the same from any folder.
  const place = isNamedByFile ? file : folder === '.' || runner === 'go' ? undefined : folder;
  const parts = NAMES_FILES.includes(runner) ? [group, place, ...titles] : [place, group, ...titles];
  return parts.filter((part) => part !== undefined).join(runner === 'pytest' ? '::' : ' > ') || runner;
}

function excerpt(detail: string): string {
  const lines = detail.split('\n').filter((line) => line.trim() !== '' && !NOT_THE_MESSAGE.test(line));
  const indent = Math.min(...lines.slice(0, 50).map((line) => line.length - line.trimStart().length));
  const text = lines.map((line) => line.slice(Math.min(indent, line.search(/\S/))).trimEnd()).join('\n');
  return text.length > MAX_MESSAGE_CHARACTERS ? `${text.slice(0, MAX_MESSAGE_CHARACTERS - 1)}…` : text;
}
