import { expect, test } from 'vitest';
import { chainLengths, findCycle } from '../../../src/core/plan/graph.js';

const graph = (edges) => Object.entries(edges).map(([id, after]) => ({ id, after: [...after] }));

test('a cycle holds only its own members', () => {
  expect(findCycle(graph({ a: 'b', b: 'c', c: 'zb' }))).toEqual(['b', 'c']);
  expect(findCycle(graph({ a: 'a' }))).toEqual(['a']);
  expect(findCycle(graph({ a: 'bc', b: 'd', c: 'd', d: 'z' }))).toBeUndefined();
});

test('chains count the longest way through the dependants', () => {
  const lengths = chainLengths(graph({ a: 'z', b: 'aa', c: 'ab', d: '' }));
  expect(Object.fromEntries(lengths)).toEqual({ a: 3, b: 2, c: 1, d: 1 });
});

test('a chain of 50,000 fits', () => {
  const chain = Array.from({ length: 50_000 }, (_, at) => ({ id: `${at}`, after: [`${at + 1}`] }));
  expect(findCycle(chain)).toBeUndefined();
  expect(chainLengths(chain).get('49999')).toBe(50_000);
  expect(findCycle([...chain, { id: '50000', after: ['0'] }])).toHaveLength(50_001);
});
