import { expect, test } from 'vitest';
import { lostTests, withPartialRun } from '../../../src/core/blame/vanished-tests.js';

/** Each test is `file name`, and passes. */
const named = (...tests: string[]) => ({
  gate: 'test',
  passed: tests.length,
  skipped: 0,
  tests: tests.map((name) => ({ name, file: name.split(' ')[0], status: 'passed' as const })),
});
const counted = (passed: number, skipped = 0) => ({ gate: 'test', passed, skipped });
const lost = (before, after, isPartial = false) =>
  lostTests(before, after, isPartial).map(({ test, message }) => test?.name ?? message);

test('a test that is replaced by another is lost, though the count stays', () => {
  expect(lost(named('a case 1', 'a case 2'), named('a case 1', 'a case 3'))).toEqual(['a case 2']);
});

test('a name may hold a random number, a time or an id, but each such test must still run', () => {
  const before = named('a 0.5391', 'a at 10:31:07', 'a port 49152', 'a port 49153', 'a id 3f9a0c1d');
  const after = named('a 0.02', 'a at 10:32:59', 'a port 50000', 'a id 77b0e2aa');
  expect(lost(before, after)).toEqual(['a port 49153']);
});

test('without names, fewer passes or more skips are a loss, and more passes are none', () => {
  expect(lost(counted(5), counted(4))).toEqual(['gate test ran 5 passing tests before, and now runs 4']);
  expect(lost(counted(5), counted(6, 1))).toEqual(['gate test skips 1 more test than before']);
  expect(lost(named('a one'), counted(2))).toEqual([]);
});

test('a gate that runs only affected files answers for those, and the others are remembered', () => {
  const [before, after] = [named('a one', 'a two', 'b one'), named('a one')];
  expect(lost(before, after, true)).toEqual(['a two']);
  expect(withPartialRun(before, after)).toEqual(named('b one', 'a one'));
});
