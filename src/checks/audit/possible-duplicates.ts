import type { CommitReader } from './commit-reader.js';
import type { FileChange } from './diff.js';
import { readGit } from './read-git.js';
import { type TestCase, testCasesOf } from './source/test-cases.js';
import type { AuditTask } from './task.js';

const MAX_SEARCHED_TESTS = 50;
const MAX_FILES_READ = 20;

/** The tests in unchanged files that share a line with a test that is gone from its file. */
export async function possibleDuplicates(
  task: AuditTask,
  changes: FileChange[],
  base: CommitReader,
): Promise<TestCase[]> {
  const gone = changes.flatMap(({ before, after }) => {
    const was = testCasesOf(before);
    const names = new Set(was.length > 0 ? testCasesOf(after).map(({ name }) => name) : []);
    return was.filter(({ name }) => !names.has(name));
  });
  const patterns = gone.slice(0, MAX_SEARCHED_TESTS).flatMap(searchTextOf);
  if (patterns.length === 0) return [];

  const args = [
    'grep',
    '-lzIF',
    '--full-name',
    '--no-color',
    '--no-recurse-submodules',
    '-f',
    '-',
    task.base,
    '--',
  ];
  const { output } = await readGit(task, args, `${patterns.join('\n')}\n`, [0, 1]);
  const changed = new Set(changes.map(({ path }) => path));
  const paths = output
    .toString()
    .split('\0')
    .map((entry) => entry.slice(task.base.length + 1))
    .filter((path) => path !== '' && !changed.has(path));
  const tests: TestCase[] = [];
  for (const path of paths.slice(0, MAX_FILES_READ)) {
    const text = ((await base.read(path)) ?? '').replaceAll('\r\n', '\n');
    tests.push(...testCasesOf({ path, blob: '', text, sizeBytes: text.length, isChanged: [] }));
  }
  return tests;
}

/** The longest stretch of its body without quotes, whose kind may differ between the two files. */
function searchTextOf({ lines }: TestCase): string[] {
  const body = lines.length > 1 ? lines.slice(1) : lines.map((line) => line.replace(/^[^,]*,/, ''));
  const stretches = body.flatMap((line) => line.trim().split(/["\0]/));
  return stretches
    .sort((a, b) => b.length - a.length)
    .slice(0, 1)
    .filter(Boolean);
}
