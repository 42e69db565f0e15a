import { expect, test } from 'vitest';
import { item, Run } from '../harness.js';

test('the longest chain of dependants goes first, then file order', () => {
  const plan = [item('a'), item('b'), item('c'), item('d', { after: ['c'] })];
  expect(new Run(plan, { workers: 2 }).running).toEqual(['c', 'a']);
});

test.each([
  ['a dependant', [item('a'), item('b', { after: ['a'] })]],
  ['an overlapping item', [item('a', { touches: ['src'] }), item('b', { touches: ['src/b.ts'] })]],
])('%s waits for the landing, not just the attempt', (_, plan) => {
  const run = new Run(plan);
  expect(run.running).toEqual(['a']);
  run.endAttempts();
  run.endGate('green');
  expect(run.running).toEqual([]);
  run.land();
  expect([...run.state.attempts.running.values()]).toMatchObject([{ item: 'b', base: 'base a' }]);
});
