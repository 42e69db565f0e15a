import { expect, test } from 'vitest';
import { isCutShort } from '../../../src/engine/plan/versions.js';

const WHOLE = '- [ ] One\r\n- [ ] Two\r\n- [ ] Three\r\n';

test.each([
  ['', true],
  ['- [ ] One\r\n- [', true],
  ['- [ ] One\r\n', false],
  ['- [ ] One', false],
  ['- [ ] One\r\n- [ ] Two\r\n- [ ] Th', false],
  ['- [ ] Uno', false],
])('%j is cut short: %s', (text, expected) => {
  for (const encoding of ['utf8', 'utf16le'] as const)
    expect(isCutShort(Buffer.from(text, encoding), Buffer.from(WHOLE, encoding))).toBe(expected);
});
