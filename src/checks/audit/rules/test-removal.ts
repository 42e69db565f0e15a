import { listOf } from '../../../base/text.js';
import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange, FileVersion } from '../diff.js';
import { lineFinder, multisetTaker } from '../hits.js';
import { shrunkCode } from '../source/shrunk-code.js';
import { MAX_SOURCE_BYTES } from '../source/source.js';
import { type TestCase, testCasesOf, testSourceOf } from '../source/test-cases.js';
import { droppedWords, resemblance, wordsIn } from '../source/words.js';

/** What became of a test, as the end of a sentence about it. Only the first two can be certain findings. */
const TEST_CHANGES = {
  deleted: 'deleted',
  emptied: 'left with no assertion that can fail',
  weakened: 'left with fewer assertions',
  moved: 'moved, renamed or rewritten',
  retired: 'deleted along with code that it used',
  duplicate: 'deleted, but another test checks the same',
};

type TestChange = keyof typeof TEST_CHANGES;

/** The share of a lost test's words that a new test must hold to count as the same test, moved. */
const MIN_MOVED_RESEMBLANCE = 0.6;

interface ChangedTestFile {
  change: FileChange;
  was: TestCase[];
  now: TestCase[];
}

/** One finding for each file and fate. `untouched` are tests in files that did not change. */
export function removedTests(changes: FileChange[], untouched: TestCase[] = []): Finding[] {
  if (!changes.some(({ before }) => testSourceOf(before))) return [];
  const suites = changes
    // Skip files too large to parse, whose tests would all seem deleted. `incomplete-audit` reports them.
    .filter(({ after }) => !after || after.sizeBytes <= MAX_SOURCE_BYTES)
    .map((change) => ({
      change,
      ...withoutUnchanged(testCasesOf(change.before), testCasesOf(change.after)),
    }));
  if (suites.every(({ was }) => was.length === 0)) return [];

  const classifyLost = lostTestClassifier(
    changes,
    suites.flatMap(({ now }) => now),
    [...untouched, ...changes.flatMap(({ after }) => testCasesOf(after))],
  );
  return suites.flatMap((suite) => {
    const testChanges = testChangesIn(suite, classifyLost);
    const { before } = suite.change;
    return before ? [...testChanges].map(([testChange, tests]) => finding(before, testChange, tests)) : [];
  });
}

function withoutUnchanged(was: TestCase[], now: TestCase[]): Omit<ChangedTestFile, 'change'> {
  const key = ({ name, code }: TestCase): string => `${name}\0${code}`;
  const [takeOld, takeNew] = [multisetTaker(was.map(key)), multisetTaker(now.map(key))];
  return { was: was.filter((test) => !takeNew(key(test))), now: now.filter((test) => !takeOld(key(test))) };
}

function testChangesIn(
  { change, was, now }: ChangedTestFile,
  classifyLost: (test: TestCase, change: FileChange) => TestChange,
): Map<TestChange, TestCase[]> {
  const unclaimed = [...now];
  const pairs = was.map((test) => {
    const index = unclaimed.findIndex(({ name }) => name === test.name);
    return { test, successor: index < 0 ? undefined : unclaimed.splice(index, 1)[0] };
  });
  const mayBeRewritten = unclaimed.some(({ assertions }) => assertions > 0);

  const testChanges = new Map<TestChange, TestCase[]>();
  for (const { test, successor } of pairs) {
    const testChange = successor
      ? classifyEdited(test, successor)
      : mayBeRewritten
        ? 'moved'
        : classifyLost(test, change);
    if (testChange) testChanges.set(testChange, [...(testChanges.get(testChange) ?? []), test]);
  }
  return testChanges;
}

function classifyEdited(was: TestCase, now: TestCase): TestChange | undefined {
  if (was.calls.size > 0 && now.calls.size === 0 && now.assertions === 0) return 'emptied';
  if (now.assertions >= was.assertions) return undefined;
  // A function that the test did not call before may do the asserting now.
  const mayDelegate = [...now.calls].some((name) => !was.calls.has(name));
  return now.assertions === 0 && !mayDelegate ? 'emptied' : 'weakened';
}

/** Returns a function that says what became of a test that is gone from its file. */
function lostTestClassifier(
  changes: FileChange[],
  written: TestCase[],
  remaining: TestCase[],
): (test: TestCase, change: FileChange) => TestChange {
  const candidates = written.map((test) => ({ ...test, words: wordsIn(test.code) }));
  const dropped = droppedWords(changes);
  const coversShrunkCode = shrunkCode(changes);
  return (test, { path, after }) => {
    const words = wordsIn(test.code);
    const isSameTest = (candidate: (typeof candidates)[number]): boolean =>
      candidate.name === test.name || resemblance(words, candidate.words) >= MIN_MOVED_RESEMBLANCE;
    if (candidates.some(isSameTest)) return 'moved';
    // In Python, the later of two tests of one name is the only one that ever ran.
    const wasShadowed =
      path.endsWith('.py') &&
      testCasesOf(after).some(
        ({ name, lines }) => name === test.name && resemblance(words, wordsIn(lines.join(' '))) > 0,
      );
    if (wasShadowed || remaining.some((other) => checksTheSame(other, test))) return 'duplicate';
    if ([...words].some((word) => dropped.has(word)) || coversShrunkCode(test, path)) return 'retired';
    return 'deleted';
  };
}

/** Whether `other` has every line of `test`, and is not skipped. */
function checksTheSame(other: TestCase, test: TestCase): boolean {
  return !other.mayBeRemoved && test.lines.every((line) => other.lines.includes(line));
}

function finding(file: FileVersion, testChange: TestChange, tests: TestCase[]): Finding {
  const names = listOf(tests.map(({ name }) => `"${name}"`));
  return {
    rule: 'test-removal',
    path: file.path,
    line: lineFinder(file.text)(tests[0]?.offset ?? 0),
    message: `${tests.length === 1 ? 'a test was' : `${tests.length} tests were`} ${TEST_CHANGES[testChange]}: ${names}`,
    isCertain:
      (testChange === 'deleted' || testChange === 'emptied') && tests.some((test) => !test.mayBeRemoved),
  };
}
