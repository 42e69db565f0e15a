import { expect, test } from 'vitest';
import { item, Run } from '../harness.js';

test('a fix for a shared failure does not take back an item that the user has taken', () => {
  const run = new Run([item('a'), item('b'), item('fix')]);
  run.endAttempts({ kind: 'failed', reason: 'the same error' });
  run.record({ type: 'item-parked', item: 'a', kind: 'taken', reason: 'you took it' });
  run.record({ type: 'items-held', items: ['a', 'b'], fix: 'fix', fingerprint: 'the same error' });
  const { items } = run.state.plan;
  expect([items.get('a').parked?.kind, items.get('b').blockedOn]).toEqual(['taken', ['fix']]);
});
