import { expect, test } from 'vitest';
import { newItem } from '../../src/core/plan/item.js';
import { planText, withImpliedOrder } from '../../src/report/plan-view.js';
import { SAMPLES } from './samples.js';
import { plan } from './saved.js';

const staged = (id, stage, fields = {}) => newItem({ id, title: id, stage, ...fields });

test('shows the counts, the steps and what is skipped', () => {
  expect(planText('plan.md', { ...plan(SAMPLES.phases.text), warnings: [] })).toBe(
    `plan.md (markdown): 3 items open, 1 done, 1 skipped. They take 2 steps, up to 2 at once.

Step 1
  store-notes: Store notes

Step 2
  search-notes-by-tag-and-by-date: Search notes by tag and by date
  export: Export  (after P1-01)

Skipped
  themes: Themes  (it is under "Nice to Have")`,
  );
});

test('spells out the previous stage, and reaches past one that holds nothing back', () => {
  const items = [
    staged('a', 1),
    staged('b', 2, { done: true }),
    staged('c', 3, { skipped: 'optional' }),
    staged('d', 4, { after: ['e'] }),
    staged('e', undefined),
  ];
  expect(withImpliedOrder(items).map(({ after }) => after)).toEqual([[], ['a'], [], ['e', 'a', 'b'], []]);
});

test('leaves wide stages to the stage field', () => {
  const items = Array.from({ length: 800 }, (_, at) => staged(`i${at}`, at % 2));
  expect(withImpliedOrder(items)).toEqual(items);
});
