import { expect, test } from 'vitest';
import { leftoverMarker, parseHunks, settleHunks } from '../../../src/core/conflicts/hunks.js';

const hunk = (ours: string, base: string, theirs: string) =>
  `<<<<<<< HEAD\n${ours}||||||| base\n${base}=======\n${theirs}>>>>>>> item\n`;

test('settles one hunk and leaves the others marked, with their line ends', () => {
  const second = hunk('', 'b\n', 'B\n');
  const text = `top\n${hunk('a1\n', 'a\n', 'a2\n')}middle\n${second}`.replaceAll('\n', '\r\n');
  const hunks = parseHunks(text);

  expect(hunks.map(({ line }) => line)).toEqual([2, 10]);
  expect(settleHunks(text, hunks.slice(0, 1), 'both')).toBe(
    `top\na1\na2\nmiddle\n${second}`.replaceAll('\n', '\r\n'),
  );
  expect(settleHunks(text, hunks, 'ours')).toBe('top\r\na1\r\nmiddle\r\n');
});

test('does not guess where a side holds a line that looks like a marker', () => {
  expect(parseHunks(hunk('Heading\n=======\n', '', 'x\n'))).toBeUndefined();
  expect(parseHunks(hunk('Longer heading\n==============\n', '', 'x\n'))).toHaveLength(1);
});

test('tells a leftover marker from one that a side already had', () => {
  expect(leftoverMarker('a\n=======\nb\n', 'a\n', 'b\n')).toBe(2);
  expect(leftoverMarker('Heading\n=======\nb\n', 'Heading\n=======\n', 'b\n')).toBeUndefined();
  expect(leftoverMarker('Heading\n=======\n=======\n', 'Heading\n=======\n', 'b\n')).toBe(3);
});
