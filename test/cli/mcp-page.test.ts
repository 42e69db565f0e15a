import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_REPLY_CHARACTERS, pageOf } from '../../src/cli/mcp/page.js';

const NOTE = /\n\[Characters \d+ to \d+ of \d+\..*\]$/;

const longText = fc
  .array(fc.tuple(fc.constantFrom('a', '😀', 'a line\n', '\n'), fc.integer({ min: 1, max: 15_000 })), {
    minLength: 1,
    maxLength: 5,
  })
  .map((runs) => runs.map(([part, count]) => part.repeat(count)).join(''));

function expectFit(page: string) {
  expect(page.length).toBeLessThanOrEqual(MAX_REPLY_CHARACTERS);
  expect(/\p{Surrogate}/u.test(page)).toBe(false);
}

test('following the offsets gives the whole text, in replies that fit', () => {
  fc.assert(
    fc.property(longText, (text) => {
      let read = '';
      for (let offset: string | undefined = '0'; offset !== undefined; ) {
        const page = pageOf(text, Number(offset));
        expectFit(page);
        read += page.replace(NOTE, '');
        offset = /For more, pass offset (\d+)/.exec(page)?.[1];
      }
      expect(read === text).toBe(true);
    }),
    { numRuns: 40 },
  );
});

test('the last part ends where the text does, and a reply that cannot be paged is cut', () => {
  fc.assert(
    fc.property(longText, (text) => {
      const [last, cut] = [pageOf(text, 'end'), pageOf(text, undefined)];
      expectFit(last);
      expectFit(cut);
      expect(text.endsWith(last.replace(NOTE, '')) && !last.includes('For more')).toBe(true);
      expect(cut === text || cut.endsWith('[The rest is left out.]')).toBe(true);
    }),
    { numRuns: 40 },
  );
});

test('an offset past the end says where the end is', () => {
  expect(pageOf('short', 9)).toBe('[There is nothing at offset 9: the text ends at 5.]');
});
