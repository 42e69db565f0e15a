import { posix } from 'node:path';
import type { FileChange, FileVersion } from '../diff.js';
import { multisetTaker } from '../hits.js';
import { isTestPath } from '../paths.js';
import { sourceOf } from './source.js';
import type { TestCase } from './test-cases.js';
import { withoutInlineTests, wordsIn } from './words.js';

const BRANCH = /\b(?:if|elif|else|case|catch|except|throw|raise)\b|=>|&&|\|\||\s\?\s/g;

/** Returns a function that says whether a test is about a source file that lost a branch or some statements. */
export function shrunkCode(changes: FileChange[]): (test: TestCase, testPath: string) => boolean {
  const shrunk = changes.flatMap(({ path, before, after }) => {
    if (isTestPath(path)) return [];
    const [was, now] = [codeOf(before), codeOf(after)];
    const isKept = multisetTaker(now.match(BRANCH) ?? []);
    const lostBranch = (was.match(BRANCH) ?? []).some((token) => !isKept(token));
    const lineCount = (code: string): number => code.split('\n').filter((line) => /\w/.test(line)).length;
    return lostBranch || lineCount(now) < lineCount(was)
      ? [{ subject: subjectOf(path), words: wordsIn(was) }]
      : [];
  });
  return (test, testPath) => {
    const called = wordsIn([...test.calls].join(' '));
    return shrunk.some(
      ({ subject, words }) => subject === subjectOf(testPath) || [...called].some((name) => words.has(name)),
    );
  };
}

function codeOf(file: FileVersion | undefined): string {
  return withoutInlineTests((file && sourceOf(file)?.code) ?? '');
}

/** `parser` for `src/parser.py`, `test_parser.py` and `ParserTest.java` alike. */
function subjectOf(path: string): string {
  return posix
    .basename(path)
    .toLowerCase()
    .replace(/\..*|[_-]?(tests?|spec)[_-]?/g, '');
}
