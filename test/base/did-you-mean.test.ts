import { expect, test } from 'vitest';
import { nearest } from '../../src/base/did-you-mean.js';

test.each([
  ['wrokers', 'workers'],
  ['GATE', 'gates'],
  ['colour', undefined],
  ['x', undefined],
])('the nearest to %s is %s', (word, expected) => {
  expect(nearest(word, ['id', 'workers', 'worktrees', 'gates'])).toBe(expected);
});
