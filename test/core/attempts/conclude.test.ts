import { expect, test } from 'vitest';
import { item, Run } from '../harness.js';

const fixing = () => new Run([item('a')], { fixBaseline: true }, 'red');

test('a fix item cannot wait for an item that waits for it', () => {
  const run = fixing();
  run.endAttempts({ kind: 'blocked', reason: 'blocked', after: ['a'] });
  expect(run.withStatus('parked')).toEqual(['fix-gates']);
});

test("a fix item's follow-ups do not name it, as the plan does not hold it", () => {
  const run = fixing();
  const claim = { answer: { followUps: [{ title: 'more' }] }, message: '' };
  run.record({ type: 'agent-finished', attempt: 1, claim });
  run.endAttempts();
  expect(run.state.plan.items.get('more')?.item.after).toEqual([]);
});
