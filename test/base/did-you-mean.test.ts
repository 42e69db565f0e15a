import { expect, test } from 'vitest';
import { closestMatch } from '../../src/base/did-you-mean.js';

test.each([
  ['wrokers', 'workers'],
  ['GATE', 'gates'],
  ['colour', undefined],
  ['x', undefined],
])('the nearest to %s is %s', (word, expected) => {
  expect(closestMatch(word, ['id', 'workers', 'worktrees', 'gates'])).toBe(expected);
});
