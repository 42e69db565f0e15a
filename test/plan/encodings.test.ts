import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText } from '../../src/base/encoding.js';
import { newItem } from '../../src/core/plan/item.js';
import { editPlan } from '../../src/plan/edit.js';
import { readPlan } from '../../src/plan/read.js';
import { appendSigns, readSigns } from '../../src/plan/signs.js';

/** Stands for bytes that are invalid in UTF-8, until the text is saved. */
const STRAY = '¤';
const withStray = (stray: number[]) => (text: string) =>
  Buffer.concat(
    text.split(STRAY).flatMap((part, at) => [Buffer.from(at > 0 ? stray : []), Buffer.from(part)]),
  );
const WESTERN = ['a', 'café', 'Ünï', '«b»'];
const ANY = [...WESTERN, '解析', '😀', '\ufffd'];

/** How to save text, and the words that the encoding can hold. */
const ENCODINGS: Record<string, [(text: string) => Buffer, string[]]> = {
  'UTF-8': [(text) => Buffer.from(text), ANY],
  'UTF-8 with a BOM': [(text) => Buffer.from(`\ufeff${text}`), ANY],
  'UTF-16LE': [(text) => Buffer.from(text, 'utf16le'), ANY],
  'UTF-16BE': [(text) => Buffer.from(text, 'utf16le').swap16(), ANY],
  'UTF-16LE with a BOM': [(text) => Buffer.from(`\ufeff${text}`, 'utf16le'), ANY],
  'UTF-16BE with a BOM': [(text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(), ANY],
  'Windows-1252': [(text) => Buffer.from(text, 'latin1'), WESTERN],
  'UTF-8 with a stray byte': [withStray([0x92]), ANY],
  'UTF-8 with a cut character': [withStray([0xf0, 0x9f, 0x98]), ANY],
};

interface Row {
  title: string;
  isDone: boolean;
}

/** In the JSON every mark follows the stray byte on one line, and a tick changes the line's length. */
const FORMATS = {
  markdown: (rows: Row[], space: string) =>
    `# Plän ${STRAY}\n\n${rows.map(({ title, isDone }) => `-${space}[${isDone ? 'x' : ' '}]${space}${title}\n`).join('')}`,
  json: (rows: Row[]) =>
    `${JSON.stringify({ project: `Plän ${STRAY}`, userStories: rows.map(({ title, isDone }, at) => ({ id: `s${at}`, title, passes: isDone })) })}\n`,
};

test.each(Object.entries(ENCODINGS))(
  'a plan in %s opens, and a tick changes only its mark',
  (_, [save, words]) => {
    const title = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 3 });
    const spaces = words === ANY ? [' ', '\t', '\u00a0', '\u202f'] : [' ', '\t', '\u00a0'];
    fc.assert(
      fc.property(
        fc.array(fc.tuple(title, fc.boolean(), fc.boolean()), { minLength: 1, maxLength: 6 }),
        fc.constantFrom(...Object.values(FORMATS)),
        fc.constantFrom('\n', '\r\n', '\r'),
        fc.constantFrom(...spaces),
        (choices, write, lineEnd, space) => {
          const saved = (rows: Row[]) => save(write(rows, space).replaceAll('\n', lineEnd));
          const rows = choices.map(([parts, isDone], at) => ({
            title: `Größe ${parts.join(' ')} ${at}`,
            isDone,
          }));
          const before = saved(rows);
          const { items } = readPlan(before, 'plan');
          expect(items.map(({ title, done }) => ({ title, isDone: done }))).toEqual(rows);

          const tick = items.filter((_, at) => choices[at][2]);
          const ticked = rows.map((row, at) => ({ ...row, isDone: row.isDone || choices[at][2] }));
          expect(Buffer.from(editPlan(before, 'plan', { tick }))).toEqual(saved(ticked));
        },
      ),
      { seed: 7, numRuns: 100 },
    );
  },
);

test.each(Object.entries(ENCODINGS))('settings in %s read as clean text', (_, [save]) => {
  expect(cleanText(save(`# ${STRAY}\r\ngates:\r  -\u00a0echo café\n`))).toMatch(
    /^# .\ngates:\n {2}- echo café\n$/,
  );
});

test('a mark goes after invalid bytes at the end of its line', () => {
  const save = withStray([0xe2, 0x80]);
  const before = save(`- Größe ${STRAY}\n- b\n`);
  const tick = readPlan(before, 'plan').items.slice(0, 1);
  expect(Buffer.from(editPlan(before, 'plan', { tick }))).toEqual(save(`- Größe ${STRAY} [DONE]\n- b\n`));
});

test('UTF-8 is known by one accent at the end of a large file, and in spite of a NUL', () => {
  const filler = '- [ ] An item\n'.repeat(50_000);
  for (const text of [`${filler}é`, `\0${filler}é`]) expect(cleanText(Buffer.from(text)).at(-1)).toBe('é');
});

test('Windows-1252 is known although some of its bytes are valid UTF-8', () => {
  expect(cleanText(Buffer.from('\xab\xa0caf\xe9\xa0\xbb \x80\x93', 'latin1'))).toBe('« café » €“');
});

test('a Windows-1252 file becomes UTF-8 rather than lose an added character', () => {
  const add = [newItem({ id: 'b', title: '解析' })];
  const plan = editPlan(Buffer.from('- [ ] Caf\xe9\r\n', 'latin1'), 'plan', { add });
  expect(Buffer.from(plan).toString()).toBe('- [ ] Café\r\n- [ ] 解析\r\n  - id: b\r\n');
  const signs = appendSigns(Buffer.from('- Caf\xe9', 'latin1'), [{ text: '解析', reason: 'r' }]);
  expect(readSigns(signs)).toEqual(['Café', '解析']);
});
