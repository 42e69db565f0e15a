import { expect, test } from 'vitest';
import { judgeExit } from '../../../src/engine/agents/judge-exit.js';

const judge = (answer) => judgeExit({}, { exit: { how: 'exited', code: 0 }, message: '', answer }, () => '');

test.each([
  [
    { outcome: 'blocked', after: 'lexer', note: null },
    { outcome: 'blocked', after: ['lexer'] },
  ],
  [
    { outcome: 'blocked', after: [3, '4'] },
    { outcome: 'blocked', after: ['3', '4'] },
  ],
  [
    { followUps: [{ title: 'Docs', detail: null }, 'Tests'] },
    { followUps: [{ title: 'Docs' }, { title: 'Tests' }] },
  ],
])('takes the plain meaning of the answer %j', (given, meant) =>
  expect(judge(given).value.answer).toEqual(meant),
);

test.each([{ outcome: 'finished' }, { outcome: 'done', followUps: [7] }])('fails the answer %j', (given) =>
  expect(judge(given).error).toMatchObject({ kind: 'failed', reason: "the agent's answer is not valid" }),
);
