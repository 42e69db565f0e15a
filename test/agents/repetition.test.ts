import { expect, test } from 'vitest';
import { addStep, cycleOf, NO_REPETITION } from '../../src/agents/repetition.js';

const cycleIn = (steps) => cycleOf(steps.reduce(addStep, NO_REPETITION));
const printing = (...outputs: string[]) =>
  outputs.map((output) => ({ name: 'Bash', input: 'npm test', output }));

test.each([
  ['a', undefined],
  ['aaa', { period: 1, rounds: 3 }],
  ['xababab', { period: 2, rounds: 3 }],
  ['aabaabaa', { period: 3, rounds: 2 }],
  ['aaaaaaaa', { period: 1, rounds: 8 }],
  ['aaaab', undefined],
  ['1t2t3t4t', undefined],
])('the calls %s', (calls, cycle) => {
  expect(cycleIn([...calls].map((input) => ({ name: 'Bash', input, output: '' })))).toEqual(cycle);
});

test.each([
  ['Duration 1.52s (setup 30ms)', 'Duration 980ms (setup 4ms)'],
  ['# duration_ms 51.2', '# duration_ms 49.87'],
  ['2031-01-01T23:59:59.120Z failed', '2031-01-02T00:00:01.003Z failed'],
  ['real 0m1.204s', 'real 1m0.031s'],
  ['1 failed in 0.12 seconds', '1 failed in 3.40 seconds'],
])('"%s" is the same result as "%s"', (first, second) => {
  expect(cycleIn(printing(first, second))).toEqual({ period: 1, rounds: 2 });
});

test('other numbers are progress', () => {
  expect(cycleIn(printing('3 specs failed', '2 specs failed'))).toBeUndefined();
});
