import { expect, test } from 'vitest';
import { BadAnswer } from '../../../src/core/agents/bad-answer.js';
import { newItem } from '../../../src/core/plan/item.js';
import { answeredItems } from '../../../src/core/scheduler/answer.js';

const open = newItem({ id: 'open', title: 'Open', detail: 'As typed', verify: 'make' });
const surroundings = { staying: [{ id: 'stays', title: 'Stays', after: ['open'] }], revisable: [open] };
const take = (...items: object[]) => answeredItems({ items }, surroundings);

test.each([
  ['no answer', () => answeredItems(undefined, surroundings), /no JSON/],
  ['another shape', () => answeredItems({ tasks: [] }, surroundings), /items/],
  ['an id of two words', () => take({ id: 'a b', title: 'A' }), /one word/],
  ['a new item with no title', () => take({ id: 'a' }), /a has no title/],
  ['a repeated id', () => take({ id: 'open' }, { id: 'open' }), /used twice/],
  ['a new item with a taken id', () => take({ id: 'stays', title: 'New' }), /belongs to another/],
  ['an unknown id', () => take({ id: 'open', after: ['ghost'] }), /unknown id ghost/],
  ['an item after itself', () => take({ id: 'open', after: ['open'] }), /cycle/],
  ['a cycle through an item that stays', () => take({ id: 'open', after: ['stays'] }), /cycle/],
])('%s is refused with the reason', (_, answer, reason) => {
  expect(answer).toThrow(BadAnswer);
  expect(answer).toThrow(reason);
});

test('an item keeps what the answer leaves out, and one that stays is not rewritten', () => {
  expect(take({ id: 'open', touches: null }, { id: 'stays', title: 'Stays', detail: 'Other' })).toEqual([
    open,
  ]);
});

test('numbers are ids, and a title is one inert line', () => {
  const [, second] = take({ id: 1, title: 'One' }, { id: 2, title: 'Two\n\u001b[2Jlines', after: [1] });
  expect(second).toMatchObject({ id: '2', after: ['1'] });
  expect(second.title).not.toMatch(/\p{Cc}/u);
});
