import { expect, test } from 'vitest';
import { handleCommand } from '../../../src/core/run/commands.js';
import { item, Run } from '../harness.js';

const CUT = { type: 'plan-read', ids: [], changed: [] };

function landing() {
  const run = new Run([item('a')]);
  run.endAttempts();
  run.endGate('green');
  return run;
}

test('an item that is cut from the plan as it lands, and pasted back, is not done again', () => {
  const run = landing();
  run.record(CUT);
  run.land();
  run.record({ type: 'plan-read', ids: ['a'], changed: [item('a')] });
  expect(run.withStatus('landed')).toEqual(['a']);
});

test('an item that is cut from the plan as it lands is dropped if the line cannot move', () => {
  const run = landing();
  run.record(CUT, { type: 'line-unmoved' });
  expect([run.state.plan.items.size, run.state.line.move]).toEqual([0, undefined]);
});

test('an item that is cut and pasted back while it runs stays in the run', () => {
  const run = new Run([item('a')]);
  run.record(CUT);
  run.record({ type: 'plan-read', ids: ['a'], changed: [] });
  run.endAttempts({ kind: 'interrupted', reason: 'cancelled' });
  expect(run.running).toEqual(['a']);
});

test('it is too late to skip an item that is landing', () => {
  expect(() => handleCommand(landing().state, { name: 'skip', item: 'a' })).toThrow('a is landing');
});
