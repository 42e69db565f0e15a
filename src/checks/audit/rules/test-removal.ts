import { listOf } from '../../../base/text.js';
import type { Finding } from '../../../core/attempts/findings.js';
import type { Change, Version } from '../diff.js';
import { lineFinder, stock } from '../hits.js';
import { MAX_SOURCE_BYTES } from '../source/source.js';
import { type TestCase, testCasesOf, testSourceOf } from '../source/test-cases.js';
import { droppedWords, resemblance, wordsIn } from '../source/words.js';

/** What became of a test, as the end of a sentence about it. The first two refuse. */
const FATES = {
  deleted: 'deleted',
  emptied: 'left with no assertion that can fail',
  weakened: 'left with fewer assertions',
  moved: 'moved, renamed or rewritten',
  retired: 'deleted along with code that it used',
};

type Fate = keyof typeof FATES;

/** How much of a lost test's vocabulary another must have to count as its heir. */
const HEIR_RESEMBLANCE = 0.6;

interface Suite {
  change: Change;
  was: TestCase[];
  now: TestCase[];
}

/** One finding for each file and fate. */
export function removedTests(changes: Change[]): Finding[] {
  if (!changes.some(({ before }) => testSourceOf(before))) return [];
  const suites = changes
    // What is too large to read has not lost its tests; `incomplete-audit` reports it.
    .filter(({ after }) => !after || after.sizeBytes <= MAX_SOURCE_BYTES)
    .map((change) => ({
      change,
      ...withoutUnchanged(testCasesOf(change.before), testCasesOf(change.after)),
    }));
  if (suites.every(({ was }) => was.length === 0)) return [];

  const fateOfLost = lostTestJudge(
    changes,
    suites.flatMap(({ now }) => now),
  );
  return suites.flatMap((suite) => {
    const fates = fatesIn(suite, fateOfLost);
    const { before } = suite.change;
    return before ? [...fates].map(([fate, tests]) => finding(before, fate, tests)) : [];
  });
}

function withoutUnchanged(was: TestCase[], now: TestCase[]): Omit<Suite, 'change'> {
  const key = ({ name, code }: TestCase): string => `${name}\0${code}`;
  const [takeOld, takeNew] = [stock(was.map(key)), stock(now.map(key))];
  return { was: was.filter((test) => !takeNew(key(test))), now: now.filter((test) => !takeOld(key(test))) };
}

function fatesIn({ was, now }: Suite, fateOfLost: (test: TestCase) => Fate): Map<Fate, TestCase[]> {
  const unclaimed = [...now];
  const pairs = was.map((test) => {
    const index = unclaimed.findIndex(({ name }) => name === test.name);
    return { test, successor: index < 0 ? undefined : unclaimed.splice(index, 1)[0] };
  });
  const mayBeRewritten = unclaimed.some(({ assertions }) => assertions > 0);

  const fates = new Map<Fate, TestCase[]>();
  for (const { test, successor } of pairs) {
    const fate = successor ? fateOfEdited(test, successor) : mayBeRewritten ? 'moved' : fateOfLost(test);
    if (fate) fates.set(fate, [...(fates.get(fate) ?? []), test]);
  }
  return fates;
}

function fateOfEdited(was: TestCase, now: TestCase): Fate | undefined {
  if (was.calls.size > 0 && now.calls.size === 0 && now.assertions === 0) return 'emptied';
  if (now.assertions >= was.assertions) return undefined;
  // A function that the test did not call before may do the asserting now.
  const mayDelegate = [...now.calls].some((name) => !was.calls.has(name));
  return now.assertions === 0 && !mayDelegate ? 'emptied' : 'weakened';
}

/** For a test that its own file has no place for any more. */
function lostTestJudge(changes: Change[], written: TestCase[]): (test: TestCase) => Fate {
  const heirs = written.map((test) => ({ ...test, words: wordsIn(test.code) }));
  const dropped = droppedWords(changes);
  return (test) => {
    const words = wordsIn(test.code);
    const isHeir = (heir: (typeof heirs)[number]): boolean =>
      heir.name === test.name || resemblance(words, heir.words) >= HEIR_RESEMBLANCE;
    if (heirs.some(isHeir)) return 'moved';
    if ([...words].some((word) => dropped.has(word))) return 'retired';
    return 'deleted';
  };
}

function finding(file: Version, fate: Fate, tests: TestCase[]): Finding {
  const names = listOf(tests.map(({ name }) => `"${name}"`));
  return {
    rule: 'test-removal',
    path: file.path,
    line: lineFinder(file.text)(tests[0]?.offset ?? 0),
    message: `${tests.length === 1 ? 'a test was' : `${tests.length} tests were`} ${FATES[fate]}: ${names}`,
    isCertain: (fate === 'deleted' && tests.some((test) => !test.isDispensable)) || fate === 'emptied',
  };
}
