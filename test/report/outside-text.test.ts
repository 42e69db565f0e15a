import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { oneLine } from '../../src/base/text.js';
import { line } from '../../src/report/morning/markdown/text.js';
import { HOSTILE, journalQuoting } from './journal.js';

/** A page's tags and attributes' names. Markdown may set an awkward id as plain text, not as code. */
const skeleton = (page: string) =>
  page
    .replace(/="[^"<>]*"/g, '')
    .replace(/<\/?code>/g, '')
    .match(/<[^>]*>/g);

const harmless = journalQuoting('harmless');

test.each(HOSTILE)('%j changes the structure of neither rendering', (text) => {
  const journal = journalQuoting(text);

  expect(skeleton(journal.html())).toEqual(skeleton(harmless.html()));
  expect(skeleton(marked(journal.markdown()))).toEqual(skeleton(marked(harmless.markdown())));
  for (const control of ['\u001b', '\u0007', '\u202e', '\r']) {
    expect(journal.markdown() + journal.html()).not.toContain(control);
  }
});

test('any line reads back from Markdown as the same text, in a paragraph and in a cell', () => {
  const pieces = [...'\\`*_[]()<>|~#@&$:/.-+=!1a é\n', 'www.', 'http://', 'amp;', 'a.com'];
  const textOf = (tokens) =>
    tokens.map(({ type, text }) => (type === 'text' || type === 'escape' ? text : `<${type}>`)).join('');
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 }), (text) => {
      fc.pre(text.trim() !== '');
      const [paragraph, table] = marked
        .lexer(`${line(text)}\n\n| a | b |\n|---|---|\n| ${line(text)} | end |`)
        .filter(({ type }) => type !== 'space');
      expect(paragraph.type).toBe('paragraph');
      expect(textOf(paragraph.tokens)).toBe(oneLine(text));
      expect(table.rows[0].map((cell) => textOf(cell.tokens))).toEqual([oneLine(text), 'end']);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
