import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOutput } from '../../src/base/output-digest.js';
import { stripControlCodes } from '../../src/base/text.js';

const noise = (count: number) =>
  Array.from({ length: count }, (_, index) => `ok ${index} - reports an error`);

test('keeps short output whole, without escape codes', () => {
  expect(digestOutput('\x1b[31mFAIL\x1b[0m a.test\r\nexpected 1\n')).toBe('FAIL a.test\nexpected 1');
});

test('finds an error far from the end, with its context, and keeps the tail', () => {
  const failure = ['src/sum.js:4', 'TypeError: total is not a function', '    at sum'];
  const text = digestOutput([...noise(5000), ...failure, ...noise(5000), '# tests 10001'].join('\n'));
  expect(text).toContain(failure.join('\n'));
  expect(text).toMatch(/^… 4999 lines left out\n/);
  expect(text).toMatch(/# tests 10001$/);
});

test('a flood of one error leaves room for the next', () => {
  const lines = [...Array(1000).fill('error: again'), 'error: different', ...noise(1000)];
  expect(digestOutput(lines.join('\n'))).toContain('error: different');
});

test('keeps both ends of one huge line', () => {
  expect(digestOutput(`start${'😀'.repeat(100_000)}end`)).toMatch(/^start😀+…😀+end$/u);
});

test('is inert and within its limit, whatever the output', () => {
  const line = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ size: 'large' }).map((text) => `error ${text}`),
  );
  fc.assert(
    fc.property(fc.array(line, { size: 'medium' }), fc.nat(2000), (lines, limit) => {
      const text = digestOutput(lines.join('\n'), limit);
      expect(text.length).toBeLessThanOrEqual(limit);
      expect(stripControlCodes(text)).toBe(text);
    }),
    { seed: 1 },
  );
});
