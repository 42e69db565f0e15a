import { listOf } from '../../../base/text.js';
import type { Finding } from '../../../core/attempts/findings.js';
import { type FileChange, type FileVersion, firstChangedLine } from '../diff.js';
import { lineFinder, multisetTaker } from '../hits.js';
import { isFixture, isGenerated, isSnapshot, isTestPath } from '../paths.js';
import { braceDepths } from '../source/blocks.js';
import { isReformatted } from '../source/lines.js';
import { isUnreadSource, languageOf, MAX_SOURCE_BYTES, sourceOf } from '../source/source.js';
import { isAssertion, type TestCase, testCasesOf } from '../source/test-cases.js';
import { firstSupportChange } from './test-support-change.js';

/** Prose and CI workflows that only have a test's name or folder. */
const NO_TEST = /^\.github\/|(^|\/)(README[^/]*|specs?\/.*\.(mdx?|rst|txt))$/i;
const NEW_SNAPSHOT = /^(exports\[|# name: )/;
const ONLY_CLOSES = /^[\s)\]};,]*$/;

/**
 * Any edit to what existing tests check. Whether an edit loosens a test is not guessed: that is for a reviewer.
 * `explained` are the findings of the other rules for tests, which are not repeated.
 */
export function changedTests(changes: FileChange[], explained: Finding[]): Finding[] {
  const newBlobs = new Set(changes.map(({ after }) => after?.blob));
  return changes.flatMap(({ path, before, after }): Finding[] => {
    if (!before || before.blob === after?.blob || isGenerated(path) || NO_TEST.test(path)) return [];
    const finding = (line: number | undefined, message: string): Finding[] => [
      { rule: 'test-change', path, line, message, isCertain: false },
    ];
    const isForTests = isTestPath(path) || isFixture(path) || isSnapshot(path);
    const isCode = !isSnapshot(path) && (languageOf(path) !== undefined || isUnreadSource(path));
    const what = isSnapshot(path) ? 'a snapshot' : 'a file of the tests';
    const others = explained.filter((other) => other.path === path);
    if (!after) {
      const fate = newBlobs.has(before.blob) ? 'moved' : 'deleted';
      return isForTests && others.length === 0 ? finding(undefined, `${what} was ${fate}`) : [];
    }
    if (!isCode || Math.max(before.sizeBytes, after.sizeBytes) > MAX_SOURCE_BYTES)
      return isForTests && !onlyAddsSnapshots(before, after)
        ? finding(firstChangedLine(after) ?? firstChangedLine(before), `${what} was changed`)
        : [];

    const edited = editedTests(before, after, others);
    const names = listOf(edited.map(({ name }) => `"${name}"`));
    const count = edited.length === 1 ? 'an existing test was' : `${edited.length} existing tests were`;
    const supportLine = firstSupportChange(before, after, isForTests, others);
    return [
      ...(edited[0] ? finding(lineFinder(after.text)(edited[0].offset), `${count} changed: ${names}`) : []),
      ...(supportLine === undefined ? [] : finding(supportLine, 'existing test code was changed or removed')),
    ];
  });
}

function onlyAddsSnapshots(before: FileVersion, after: FileVersion): boolean {
  if (before.isChanged.includes(true) || !after.isChanged.includes(true)) return false;
  const entriesOf = ({ text }: FileVersion): string[] =>
    text.split(/^(?=exports\[|# name: )/m).map((entry) => entry.trim());
  const [was, now] = [entriesOf(before), new Set(entriesOf(after))];
  return was.every((entry) => now.has(entry)) && was.some((entry) => NEW_SNAPSHOT.test(entry));
}

/** The new versions of the tests that kept their names and changed. */
function editedTests(before: FileVersion, after: FileVersion, explained: Finding[]): TestCase[] {
  const [old, current] = [testCasesOf(before), testCasesOf(after)];
  if (old.length === 0) return [];
  // A test that sits deeper than it did has been wrapped in something, such as `if (false) {`.
  const keysOf = (file: FileVersion, tests: TestCase[]): Map<TestCase, string> => {
    const depths = braceDepths(
      sourceOf(file)?.code ?? '',
      tests.map(({ offset }) => offset),
    );
    return new Map(tests.map((test, index) => [test, [depths[index], test.name, ...test.lines].join('\n')]));
  };
  const [oldKeys, newKeys] = [keysOf(before, old), keysOf(after, current)];
  const [takeOld, takeNew] = [multisetTaker([...oldKeys.values()]), multisetTaker([...newKeys.values()])];
  const was = old.filter((test) => !takeNew(oldKeys.get(test) ?? ''));
  const now = current.filter((test) => !takeOld(newKeys.get(test) ?? ''));

  const [oldLineAt, newLineAt] = [lineFinder(before.text), lineFinder(after.text)];
  const isExplained = (earlier: TestCase, test: TestCase): boolean =>
    explained.some(({ rule, line = 0 }) =>
      rule === 'test-removal'
        ? line === oldLineAt(earlier.offset)
        : line >= newLineAt(test.offset) &&
          line <= newLineAt(test.end) &&
          holdsInOrder(test.lines, earlier.lines.slice(1)),
    );
  const isPython = languageOf(after.path) === 'python';
  return now.filter((test) => {
    const index = was.findIndex(({ name }) => name === test.name);
    const earlier = index < 0 ? undefined : was.splice(index, 1)[0];
    // In Python, a second function of the same name replaces the first.
    if (!earlier)
      return (
        isPython &&
        old.some((other) => other.name === test.name && classOf(before, other) === classOf(after, test))
      );
    if (isExplained(earlier, test)) return false;
    const isWrapped =
      Number.parseInt(newKeys.get(test) ?? '', 10) > Number.parseInt(oldKeys.get(earlier) ?? '', 10);
    if (isWrapped) return true;
    const isIndentedAnew =
      isPython &&
      test.lines.some(
        (line) => !earlier.lines.includes(line) && earlier.lines.some((old) => old.trim() === line.trim()),
      );
    if (!isIndentedAnew && isReformatted(earlier.lines, test.lines)) return false;
    return !isOnlyExtended(earlier.lines, test.lines, after.path);
  });
}

/** The line that opens the class of a test in Python. Empty for a test at the top of its file. */
function classOf({ text }: FileVersion, { offset }: TestCase): string {
  if (/\S/.test(text[offset] ?? '')) return '';
  const start = text.lastIndexOf('\nclass ', offset) + 1;
  return text.slice(start, text.indexOf('\n', start));
}

/** Whether every old line is kept, and nothing but assertions was put before the last of them. */
function isOnlyExtended(was: string[], now: string[], path: string): boolean {
  const lastStatement = was.findLastIndex((line) => !ONLY_CLOSES.test(line));
  let kept = 0;
  for (const line of now) {
    if (line === was[kept]) kept++;
    else if (kept <= lastStatement && !isAssertion(line, path)) return false;
  }
  return kept === was.length;
}

function holdsInOrder(lines: string[], wanted: string[]): boolean {
  return lines.reduce((found, line) => found + Number(line === wanted[found]), 0) === wanted.length;
}
