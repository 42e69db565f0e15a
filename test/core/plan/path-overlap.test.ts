import { expect, test } from 'vitest';
import { overlaps } from '../../../src/core/plan/path-overlap.js';

test.each([
  ['src/a.ts', './src/a.ts', true],
  ['src', 'src/deep/a.ts', true],
  ['src/*.ts', 'src/a.ts', true],
  ['src/**/*.ts', 'src/deep', true],
  ['{src/a,lib}/x.ts', 'lib/x.ts', true],
  ['src/a*', 'src/*b', true],
  ['src/a.ts', 'src/b.ts', false],
  ['src/a', 'src/ab', false],
  ['src/*.ts', 'src/*.css', false],
  ['**/*.md', 'src/a.ts', false],
  ['src/**', 'docs/**', false],
])('%s and %s: %s', (a, b, expected) => {
  expect([overlaps([a], [b]), overlaps([b], [a])]).toEqual([expected, expected]);
});
