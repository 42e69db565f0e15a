import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readPlan } from '../../src/plan/read.js';
import { plan, SAVED } from './saved.js';

const FULL = `# Plan

- [X] Café lexer
- [ ] Parse "$(expressions)"
  - id: \`parser\`
  - after: café-lexer
  - touches: \`src/{parse,ast}/**\`, docs/my notes.md
  - verify: \`npm test -- parser\`
  - agent: codex
  - allow: test-removal
  Mind precedence.
  - [ ] Unary minus
`;
const titles = (text) => plan(text).items.map((item) => item.title);
const ids = (text) => plan(text).items.map((item) => item.id);

test.each(Object.entries(SAVED))('reads every field from a file saved as %s', (_, save) => {
  expect(readPlan(save(FULL), 'plan.md')).toEqual({
    format: 'markdown',
    explicitIds: ['parser'],
    declaresOrder: true,
    warnings: [],
    items: [
      { id: 'café-lexer', title: 'Café lexer', done: true, detail: '', after: [], touches: [], allow: [] },
      {
        id: 'parser',
        title: 'Parse "$(expressions)"',
        done: false,
        detail: 'Mind precedence.\n- [ ] Unary minus',
        after: ['café-lexer'],
        touches: ['src/{parse,ast}/**', 'docs/my notes.md'],
        verify: 'npm test -- parser',
        agent: 'codex',
        allow: ['test-removal'],
      },
    ],
  });
});

test('reads a file that mixes Windows-1252 and UTF-8 in the encoding of most of its accents', () => {
  const legacy = Buffer.from('- [ ] Caf\xe9 \x93x\x94\n', 'latin1');
  const titlesWith = (utf8) =>
    readPlan(Buffer.concat([legacy, Buffer.from(`- [ ] ${utf8}\n`)]), 'plan.md').items.map(
      ({ title }) => title,
    );
  expect(titlesWith('né')).toEqual(['Café “x”', 'nÃ©']);
  expect(titlesWith('解析表达式')).toEqual(['Caf\ufffd \ufffdx\ufffd', '解析表达式']);
});

test('takes boxes under any bullet or number', () => {
  expect(titles('* [ ] a\n+ [ ] b\n1. [ ] c\n2) [x] d\n\nText\n-\t[ ] e')).toEqual(['a', 'b', 'c', 'd', 'e']);
});

test('a numbered list may go on right below a line of prose', () => {
  expect(titles('Phase 2\n=======\n3. [ ] a\n\nThen:\n4. [ ] b')).toEqual(['a', 'b']);
});

test('leaves out boxes in fences and comments, and says so', () => {
  const text =
    '````\n```\n- [ ] no\n````\n- [ ] a\n<!--\n\n- [ ] no\n-->\n- [x](link)\n- [2026-01-29] no\n- [ ] b';
  expect(titles(text)).toEqual(['a', 'b']);
  expect(plan(text).warnings).toEqual([expect.stringMatching(/^plan.md:3: .* is not an item.* line 8\.$/)]);
});

test('two spaces nest under a number', () => {
  expect(plan('10. [ ] a\n  - id: x\n  - [ ] sub\n11. [ ] b').items).toMatchObject([
    { id: 'x', detail: '- [ ] sub' },
    { id: 'b' },
  ]);
});

test("fields in a fence or under a nested box aren't the item's", () => {
  const [item] = plan('- [ ] a\n  ```\n  - verify: no\n  ```\n  - [ ] sub\n    - id: no').items;
  expect(item.id).toBe('a');
  expect(item.verify).toBeUndefined();
});

test('a list field can go on below, and a command keeps its own backticks', () => {
  const [item] = plan(
    '- [ ] a\n  - **touches:**\n    - x\n    - y\n  - verify: `a` && `b`\n  - after: none',
  ).items;
  expect(item).toMatchObject({ touches: ['x', 'y'], verify: '`a` && `b`', after: [], detail: '' });
});

test('warns of a near-miss field, and not of ordinary labels', () => {
  expect(plan('- [ ] a\n  - verfy: x\n  - deps: b\n  - note: x\n  - idea: y\n  - UI: z').warnings).toEqual([
    'plan.md:2: "verfy" is not a field, so the line is detail. Did you mean "verify"?',
    'plan.md:3: "deps" is not a field, so the line is detail. Did you mean "after"?',
  ]);
});

test('derived ids give way to explicit ones and ignore ticks', () => {
  expect(ids('- [x] A\n- [ ] A\n- [ ] B\n  - id: a\n- [ ] A 2')).toEqual(['a-2', 'a-3', 'a', 'a-2-2']);
});

test('one very long paragraph, quote or nest is just text', () => {
  for (const filler of [
    'word word\n'.repeat(100_000),
    'x'.repeat(15_000_000),
    '> a\nb\n'.repeat(50_000),
    '> - '.repeat(50_000),
  ]) {
    expect(titles(`- [ ] a\n\n${filler}\n\n- [ ] b`)).toEqual(['a', 'b']);
  }
});

test.each([
  ['- [ ] a\n  - after: b\n- [ ] b\n  - after: a', /plan.md:2: .*cycle: a after b after a/],
  ['- [ ] lexer\n- [ ] b\n  - after: lexr', /plan.md:3: .*"lexr".*\nDid you mean "lexer"/],
  ['- [ ] a\n  - id: x\n- [ ] b\n  - id: x', /plan.md:4: .*already used at plan.md:2/],
  ['- [ ] a\n  - id: two words', /plan.md:2: .*\n.*"two-words"/],
  ['- [ ] a\n  - id: x\x1b[31m', /plan.md:2: the id "x" holds/],
  ['# Not planned yet', /plan.md:1: the plan has no items/],
])('refuses %j', (text, message) => {
  expect(() => plan(text)).toThrow(message);
});

test('refuses a plan past the limits', () => {
  expect(() => readPlan(new Uint8Array(20 * 2 ** 20 + 1), 'plan.md')).toThrow('larger than 20 MB');
  expect(() => plan('- [ ] a\n'.repeat(60_000))).toThrow('plan.md:50001: the plan has more than 50,000');
});

test.each([
  ['example-checklist.md', 4],
  ['example-fields.md', 5],
])('plans/%s reads cleanly', (name, count) => {
  const { items, warnings } = readPlan(readFileSync(new URL(`../../plans/${name}`, import.meta.url)), name);
  expect([items.length, warnings]).toEqual([count, []]);
});
