import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BadAnswer } from '../../../src/core/agents/bad-answer.js';
import { juryChoice } from '../../../src/core/gauntlet/hearing.js';
import { metricFaults, verdictOf, voteOf } from '../../../src/core/gauntlet/verdict.js';

const spell = (letters: string) => [...letters].map((letter) => (letter === '-' ? 'silent' : letter));
const choice = (answers: string[], ours: 'A' | 'B') =>
  voteOf({ answers, gap: '' }, answers.length, ours).choice;

test.each([
  ['AAB', 'ours'],
  ['ABB', 'bar'],
  ['AABB', 'bar'],
  ['AAA--', 'ours'],
  ['AAB--', 'ours'],
  ['AA---', 'none'],
  ['BB---', 'none'],
  ['A-', 'none'],
  ['-', 'none'],
])('with ours as A, the answers %s come to %s', (letters, expected) => {
  expect(choice(spell(letters), 'A')).toBe(expected);
});

test('no fixed set of answers chooses ours in both orders', () => {
  const answers = fc.array(fc.constantFrom('A', 'B', 'silent'), { minLength: 1, maxLength: 9 });
  fc.assert(
    fc.property(answers, (fixed) => choice(fixed, 'A') !== 'ours' || choice(fixed, 'B') !== 'ours'),
    { seed: 1 },
  );
});

test.each([undefined, { answers: ['A'], gap: '' }, { answers: [9, 7], gap: '' }, { answers: ['A', 'A'] }])(
  'the answer %j to two questions is refused',
  (answer) => expect(() => voteOf(answer, 2, 'A')).toThrow(BadAnswer),
);

test.each([
  [['ours'], 1, undefined],
  [['ours', 'ours'], 2, 'ours'],
  [['ours', 'bar'], 2, undefined],
  [['bar', 'none'], 2, 'bar'],
  [['ours', 'none', 'none'], 3, 'none'],
  [['ours'], 3, 'none'],
])('in a jury of three, %j from %i jurors comes to %s', (choices, asked, expected) => {
  const votes = choices.map((one) => ({ choice: one, gap: '', scenarios: [] }));
  expect(juryChoice(votes, asked, 3)).toBe(expected);
});

test.each([
  [['ours', 'ours', 'ours'], 'won'],
  [['ours', 'ours'], 'lost'],
  [['ours', 'ours', 'bar'], 'lost'],
  [['ours', 'none'], 'no-verdict'],
  [[], 'lost'],
])('the hearings %j come to %s', (choices, verdict) => {
  const stages = ['first', 'swapped', 'confirming'];
  const hearings = choices.map((one, index) => ({ stage: stages[index], ours: 'A', choice: one, votes: [] }));
  expect(verdictOf(hearings).verdict).toBe(verdict);
});

test('a metric holds only as a number within its bounds', () => {
  const bounds = { ms: { min: 0, max: 10 } };
  expect([0, 10].flatMap((ms) => metricFaults(bounds, { ms }))).toEqual([]);
  for (const ms of [-1, 11, '5', null, true]) expect(metricFaults(bounds, { ms })).toHaveLength(1);
  expect(metricFaults({ constructor: { max: 1 } }, {})).toEqual(['the metric constructor is missing']);
});
