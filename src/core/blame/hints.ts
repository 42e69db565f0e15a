// Hints only choose which items are checked first. A wrong one costs time, and never decides a verdict.

import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { Attempt } from '../attempts/state.js';
import type { FailedTest } from '../gates/events.js';
import type { State } from '../state.js';

/** A test that points to more items than this, equally, points to none. */
const MAX_SUSPECTS_PER_TEST = 2;

/** The affixes that make a test file's name of its subject's: `parser.test.ts`, `test_parser.py`, `ParserTests.cs`. */
const TEST_AFFIX = /^test_|[._-](tests?|spec)$|(?<=[a-z0-9])(Tests?|Spec)$/;

type Work = DeepReadonly<Attempt>;

/** The attempts whose work a test points to most strongly. */
export function hintedBy(state: State, test: FailedTest, attempts: readonly Work[]): Work[] {
  const strengths = attempts.map(strengthFor(state, test));
  const strongest = Math.max(1, ...strengths);
  const best = attempts.filter((_, index) => strengths[index] === strongest);
  return best.length <= MAX_SUSPECTS_PER_TEST ? best : [];
}

function strengthFor(state: State, test: FailedTest): (attempt: Work) => number {
  const { name, file, message = '', mentions = [] } = test;
  const words = new Set(`${name} ${message}`.match(/[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*/gu));
  const subject = file === undefined ? undefined : stemOf(file).replace(TEST_AFFIX, '');
  const signs: [weight: number, applies: (path: string) => boolean][] = [
    [4, (path) => path !== file && (mentions.includes(path) || words.has(baseName(path)))],
    [4, (path) => path === file],
    [2, (path) => path !== file && stemOf(path) === subject],
    [1, (path) => path !== file && words.has(stemOf(path))],
  ];
  return ({ item, work }) => {
    const paths = work?.files ?? [];
    const hasBrokenItBefore = state.plan.items
      .get(item)
      ?.attempts.some(({ refusal }) => refusal?.tests?.includes(name));
    return signs.reduce(
      (sum, [weight, applies]) => sum + (paths.some(applies) ? weight : 0),
      hasBrokenItBefore ? 8 : 0,
    );
  };
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function stemOf(path: string): string {
  return baseName(path).replace(/(?<=.)\.[^.]*$/, '');
}
