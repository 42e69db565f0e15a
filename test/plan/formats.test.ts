import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stripControlCodes, toSingleLine } from '../../src/base/text.js';
import { newItem } from '../../src/core/plan/item.js';
import { editPlan } from '../../src/plan/edit.js';
import { parsePlan } from '../../src/plan/parse.js';
import { readPlan } from '../../src/plan/read.js';
import { SAMPLES, summary } from './samples.js';
import { SAVED } from './saved.js';

const RUNS = { seed: 7, numRuns: 20 };
const savers = fc.constantFrom(...Object.values(SAVED));
const hostile = fc.string({
  unit: fc.constantFrom(
    ...[
      '\n',
      '\r',
      ' ',
      '\t',
      'word',
      '- ',
      '[ ] ',
      '### ',
      '|',
      '-->',
      '#',
      '`',
      '```',
      '<!--',
      '"',
      '\\',
      ': ',
      '}',
      ',',
      '**',
      '~~',
    ],
    ...[
      'id: y',
      'Depends on: Task 1',
      ' (depends on T002)',
      'Status: done',
      ' DONE',
      '✅',
      '[P] ',
      'T002 ',
      '2.1 ',
      'US-002: ',
    ],
    ...['Write a failing test', 'None', 'Optional:', 'Phase 9:', '\x1b[2J', '解'],
  ),
  maxLength: 6,
});
/** Every way that a format shows its mark, with the key where a tick has to add one. */
const MARKS =
  /(?<=[-*] \[).(?=\])| \[(?:DONE|TODO)\]|,?\s*"?(?:passes|completed)"?:(?:\s?(?:true|false))?|(?<="status":\s?)"[\w-]+"|,(?= \/\/)/g;

describe.each(Object.entries(SAMPLES))('%s', (name, { text, format, items: expected, marks = MARKS }) => {
  const path = name.startsWith('ralphy') ? 'tasks.yaml' : 'plan';
  const read = (bytes) => readPlan(bytes, path).items;
  const items = read(Buffer.from(text));
  const open = items.filter((item) => !item.done);
  const clean = (bytes) => parsePlan(bytes, path).file.lines.join('\n');
  const ids = (list) => list.map(({ id }) => id).sort();

  /** Also checks that a second go changes nothing. */
  function edit(bytes, edits) {
    const after = Buffer.from(editPlan(bytes, path, edits));
    expect(clean(editPlan(after, path, edits))).toBe(clean(after));
    return after;
  }

  test('is known by its content, however it was saved', () => {
    expect(items.map(summary)).toEqual(expected);
    for (const save of Object.values(SAVED))
      expect(readPlan(save(text), 'any')).toMatchObject({ format, items });
  });

  test('a series of ticks, from any earlier version, gives the bytes of a new parse', () => {
    const steps = fc.array(fc.tuple(fc.nat(), fc.subarray(items, { maxLength: 2 })), {
      minLength: 6,
      maxLength: 8,
    });
    fc.assert(
      fc.property(savers, steps, (save, series) => {
        const versions = [save(text)];
        for (const [back, tick] of series) {
          const before = versions.at(back % 4 > 0 ? -1 : back % versions.length);
          // A copy is in no cache, and any edit besides a tick takes the general path.
          const slow = editPlan(Buffer.from(before), path, { tick, untick: [{ id: '?', title: '?' }] });
          const after = editPlan(before, path, { tick });
          expect(Buffer.compare(after, slow)).toBe(0);
          versions.push(after);
        }
      }),
      { ...RUNS, numRuns: 10 },
    );
  });

  test('ticking and unticking change only the mark', () => {
    fc.assert(
      fc.property(savers, fc.subarray(items), fc.boolean(), (save, chosen, done) => {
        const before = save(text);
        const after = edit(before, done ? { tick: chosen } : { untick: chosen });
        expect(read(after)).toEqual(
          items.map((item) =>
            chosen.includes(item) ? { ...item, done, skipped: done ? undefined : item.skipped } : item,
          ),
        );
        expect(clean(after).replace(marks, '')).toBe(clean(before).replace(marks, ''));
        if (save !== SAVED.nonBreakingSpaces && save !== SAVED.tabs)
          expect(after).toEqual(save(clean(after)));
      }),
      RUNS,
    );
  });

  test('removing takes only those items, and references to them', () => {
    fc.assert(
      fc.property(savers, fc.subarray(open), (save, remove) => {
        const { entries } = parsePlan(edit(save(text), { remove }), path);
        const kept = items.filter((item) => !remove.includes(item));
        expect(entries.map(({ id, fields }) => [id, fields.title, fields.detail, fields.done])).toEqual(
          kept.map(({ id, title, detail, done }) => [id, title, detail, done]),
        );
        expect(entries.map(({ fields }) => fields.after)).toEqual(
          kept.map(({ after }) => after.filter((id) => ids(kept).includes(id))),
        );
      }),
      RUNS,
    );
  });

  test('an added item is open, leaves the others alone, and its text stays text', () => {
    fc.assert(
      fc.property(savers, hostile, hostile, (save, words, detail) => {
        const added = newItem({ id: 'new', title: words, detail, after: [items[0].id] });
        const after = readPlan(edit(save(text), { add: [added] }), path);
        const [item, ...others] = after.items.filter(({ id }) => !ids(items).includes(id));
        expect([after.format, others]).toEqual([format, []]);
        expect(item).toMatchObject({
          title: toSingleLine(words) || 'new',
          detail: stripControlCodes(detail).trim(),
          done: false,
          after: format === 'ralphy' || format === 'prd-json' ? [] : added.after,
          ...(format !== 'ralphy' && { id: 'new' }),
        });
        expect([item.skipped, item.stage === undefined]).toEqual([undefined, items[0].stage === undefined]);
        const unstaged = (list) => list.map(({ stage, ...rest }) => rest);
        expect(unstaged(after.items.filter((other) => other !== item))).toEqual(unstaged(items));
      }),
      RUNS,
    );
  });

  test('a replaced item keeps its id and place, and its text stays text', () => {
    fc.assert(
      fc.property(savers, fc.constantFrom(...open), hostile, hostile, (save, was, title, detail) => {
        const after = edit(save(text), { replace: [{ was, item: { ...was, title, detail } }] });
        const now = {
          ...was,
          title: toSingleLine(title) || was.id,
          detail: stripControlCodes(detail).trim(),
        };
        expect(read(after)).toEqual(items.map((item) => (item === was ? now : item)));
        expect(clean(after).includes('kept')).toBe(text.includes('kept'));
      }),
      RUNS,
    );
  });

  test('takes new items when the old ones are gone', () => {
    const emptied = edit(edit(Buffer.from(text), { untick: items }), { remove: items });
    const add = [newItem({ id: 'one', title: 'One' }), newItem({ id: 'two', title: 'Two' })];
    expect(read(edit(emptied, { add }))).toMatchObject([{ id: 'one', done: false }, { id: 'two' }]);
  });
});
