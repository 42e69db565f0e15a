import { expect, test } from 'vitest';
import { addSign, MAX_SIGNS } from '../../src/core/plan/signs.js';
import { appendSigns, readSigns } from '../../src/plan/signs.js';

const sign = (text: string) => ({ text, reason: 'a test' });

test('headings, comments and reasons are not signs', () => {
  const file = '# Signs\n<!-- a\nnote -->\n- One\n  goes on\n  - why: so\n    it was\nTwo\n';
  expect(readSigns(Buffer.from(file))).toEqual(['One goes on', 'Two']);
});

test("a sign is appended once, with the file's line ends", () => {
  const once = appendSigns(Buffer.from('- Use tabs\r\n- Be brief'), [sign('use tabs!'), sign('New')]);
  expect(once.toString()).toBe('- Use tabs\r\n- Be brief\r\n- New\r\n  - why: a test\r\n');
});

test.each(['Why: nobody knows', 'Keep <!-- marks --> as they are', '# is no comment', '- - twice'])(
  'the sign %j is written once, and is read back',
  (text) => {
    const once = appendSigns(undefined, [sign(text)]);
    expect(readSigns(once)).toHaveLength(1);
    expect(appendSigns(once, [sign(text)])).toEqual(once);
  },
);

test('a run adds no sign past its cap', () => {
  const signs = Array.from({ length: MAX_SIGNS }, (_, index) => sign(`Sign ${index}`));
  expect(addSign({ plan: { signs: signs.slice(1) } }, sign('More'))).toHaveLength(1);
  expect(addSign({ plan: { signs } }, sign('More'))).toEqual([]);
});
