import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newItem } from '../../src/core/plan/item.js';
import { editPlan, newPlan } from '../../src/plan/edit.js';
import { readPlan } from '../../src/plan/read.js';
import { SAVED } from './saved.js';

const RUNS = { seed: 7, numRuns: 400 };
const read = (bytes) => readPlan(bytes, 'plan.md').items;
const edit = (bytes, edits) => Buffer.from(editPlan(bytes, 'plan.md', { tick: [], add: [], ...edits }));
const edited = (text, edits) => edit(Buffer.from(text), edits).toString();

const block = fc.constantFrom(
  '- [ ] Same',
  '- [X] Done [ ] 😀',
  '* [ ] 解析 é\n  - [ ] nested\n  text',
  '\n1. [ ] Numbered\n  - touches: a',
  '- [ ] Open fence\n  ```\n  - [ ] no',
  '```\n- [ ] no\n```',
  '<!--\n- [ ] no\n-->',
  '## Heading',
  '> quote',
  '[ref]: x\n[ref]: y',
  'prose',
  'prose\n\n    code',
  'a | b\n-|-',
  '',
);
const planText = fc.array(block, { maxLength: 10 }).map((blocks) => ['- [ ] First', ...blocks].join('\n'));

test('ticking changes only the marks, in a chain of edits and in any encoding', () => {
  const { nonBreakingSpaces, ...oneUnitMarks } = SAVED;
  const notUtf8 = (text) => Buffer.from(text.replace(/[^\0-\x7f]/g, '\xff'), 'latin1');
  const savers = fc.constantFrom(...Object.values(oneUnitMarks), notUtf8);
  fc.assert(
    fc.property(planText, savers, fc.infiniteStream(fc.boolean()), (text, save, choices) => {
      const before = save(text);
      const items = read(before);
      const tick = items.filter(() => choices.next().value);
      const after = tick.reduce(
        (bytes, item) => editPlan(bytes, 'plan.md', { tick: [item], add: [] }),
        before,
      );

      const changes = [...after].flatMap((byte, at) => (byte === before[at] ? [] : [[before[at], byte]]));
      expect(after.length).toBe(before.length);
      expect(changes).toEqual(tick.filter((item) => !item.done).map(() => [0x20, 0x78]));
      expect(read(after)).toEqual(items.map((item) => ({ ...item, done: item.done || tick.includes(item) })));
      expect(edit(after, { tick }).equals(after)).toBe(true);
    }),
    RUNS,
  );
});

test('added text stays text', () => {
  const pieces = [
    '\n',
    '\r',
    '\u2028',
    '  ',
    '\t',
    '- ',
    '[ ] ',
    'verify: x',
    'id: y',
    '```',
    '~~~',
    '<!--',
    '-->',
  ];
  const hostile = fc.string({
    unit: fc.constantFrom(...pieces, '<pre>', '1. ', '(', 'word', '\x1b[2J'),
    maxLength: 25,
    size: 'max',
  });
  fc.assert(
    fc.property(
      planText,
      fc.constantFrom(...Object.values(SAVED)),
      hostile,
      hostile,
      (text, save, title, detail) => {
        const before = save(text);
        const add = [newItem({ id: 'new', title, detail }), newItem({ id: 'next', title: 'Next' })];
        const after = edit(before, { add });
        const unstaged = (bytes) => read(bytes).map(({ stage, ...item }) => item);
        expect(unstaged(after)).toEqual([
          ...unstaged(before),
          newItem({ id: 'new', title: expect.any(String), detail: expect.any(String) }),
          add[1],
        ]);
        expect(edit(after, { add }).equals(after)).toBe(true);
      },
    ),
    RUNS,
  );
});

test.each(Object.entries(SAVED))('an item added to a file saved as %s reads back whole', (_, save) => {
  const item = newItem({
    id: 'b',
    title: '解析 `x`',
    detail: 'See:\n- verify: no\n```js\n\tcode',
    after: ['a'],
    touches: ['src/{a,b}/**', 'c'],
    verify: 'test `date` != x',
    agent: 'claude',
    allow: ['test-removal'],
  });
  expect(read(edit(save('- [ ] a\n'), { add: [item] }))[1]).toEqual(item);
});

test("adds after the last item, in the file's bullet, line ends and encoding", () => {
  const before = Buffer.from('* [ ] \xe9\r\n\r\n## Notes\r\n', 'latin1');
  const after = edit(before, { add: [newItem({ id: 'b', title: 'ü' })] });
  expect(after.toString('latin1')).toBe('* [ ] \xe9\r\n* [ ] \xfc\r\n  * id: b\r\n\r\n## Notes\r\n');
});

test.each(['', '# Plan', '# Plan\n```\nopen'])('adds to %j, which has no items', (text) => {
  const item = newItem({ id: 'a', title: 'A' });
  expect(read(edit(Buffer.from(text), { add: [item] }))).toEqual([item]);
});

test('a verify script of several lines still does the same', () => {
  const verify = "# it's a comment\nprintf '%s|' 'a\\nb' &&\n  echo c";
  const [item] = read(edit(Buffer.from(''), { add: [newItem({ id: 'a', title: 'A', verify })] }));
  expect(execaSync('sh', ['-c', item.verify]).stdout).toBe('a\\nb|c');
});

test('a tick follows the item, not a derived id that moved', () => {
  expect(edited('- [ ] A!\n- [ ] A\n', { tick: [{ id: 'a', title: 'A' }] })).toBe('- [ ] A!\n- [x] A\n');
  expect(edited('- [ ] A!\n', { tick: [{ id: 'a', title: 'A' }] })).toBe('- [ ] A!\n');
  expect(edited('- [ ] B\n  - id: a', { tick: [{ id: 'a', title: 'A' }] })).toBe('- [x] B\n  - id: a');
});

test('ticks a plan whose graph is broken', () => {
  expect(edited('- [ ] a\n  - after: a, z', { tick: [{ id: 'a', title: 'a' }] })).toBe(
    '- [x] a\n  - after: a, z',
  );
});

test('a chain of ticks survives marks that are two bytes wide', () => {
  const tick = (bytes, id) => editPlan(bytes, 'plan.md', { tick: [{ id, title: id }], add: [] });
  const after = tick(tick(Buffer.from('- [\u00a0] a\n- [\u00a0] b'), 'a'), 'b');
  expect(Buffer.from(after).toString()).toBe('- [x] a\n- [x] b');
});

const named = (id, title = id) => ({ id, title });

test.each([
  ['unticks', '- [X] a\n- [x] b\n', { untick: [named('a')] }, '- [ ] a\n- [x] b\n'],
  [
    'removes an item, its detail and references to it, but no prose',
    'Intro\n\n- [ ] a\n  detail\n\nProse\n\n- [ ] b\n  - after: a\n- [ ] c\n  - **after:** a, b',
    { remove: [named('a')] },
    'Intro\n\nProse\n\n- [ ] b\n- [ ] c\n  - **after:** b',
  ],
  ['keeps a done item', '- [x] a\n', { remove: [named('a')] }, '- [x] a\n'],
  ['removes one of two namesakes', '- [ ] a\n- [ ] a\n', { remove: [named('a')] }, '- [ ] a\n  - id: a-2\n'],
  [
    'replaces in place under the same id',
    '1. [ ] a\n   old\n2. [ ] b\n',
    { replace: [{ was: named('a'), item: newItem({ id: 'z', title: 'New', after: ['b', 'unknown'] }) }] },
    '1. [ ] New\n   - id: a\n   - Depends on: b\n2. [ ] b\n',
  ],
  [
    'adds an item under the title of a removed one',
    '- [ ] a\n',
    { remove: [named('a')], add: [newItem(named('b', 'a'))] },
    '- [ ] a\n  - id: b\n',
  ],
  [
    'removes and adds one id',
    '- [ ] a\n- [ ] b\n',
    { remove: [named('a')], add: [newItem(named('a', 'New'))] },
    '- [ ] New\n  - id: a\n- [ ] b\n',
  ],
])('%s, once however often it is asked', (_, before, edits, after) => {
  expect(edited(before, edits)).toBe(after);
  expect(edited(after, edits)).toBe(after);
});

test('a new plan reads back as its items', () => {
  const items = [newItem({ ...named('a'), after: ['b'] }), newItem({ ...named('b'), verify: 'true' })];
  expect(read(newPlan(items, 'Goal\n- [ ] no'))).toEqual(items);
});
