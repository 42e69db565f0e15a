import { expect, test } from 'vitest';
import { item, Run } from '../harness.js';

const EIGHT = [...'abcdefgh'];

function queued(ids, rules = {}) {
  const run = new Run(
    ids.map((id) => item(id)),
    { workers: ids.length, ...rules },
  );
  run.endAttempts();
  return run;
}

/** Returns the gate runs that it took. */
function drain(run, bad) {
  const gates = [];
  for (let [gate] = run.gates; gate; [gate] = run.gates) {
    gates.push(gate);
    run.endGate(gate.point.key.split(' ').includes(bad) ? 'red' : 'green');
    run.land();
  }
  return gates;
}

test('a green batch takes one gate run', () => {
  const run = queued(EIGHT);
  expect(drain(run, 'none').map(({ items }) => items)).toEqual([EIGHT]);
  expect(run.withStatus('landed')).toEqual(EIGHT);
});

test.each(EIGHT)('bisection finds the bad item %s among eight in three runs and a retest', (bad) => {
  const run = queued(EIGHT);
  const purposes = drain(run, bad).map(({ purpose }) => purpose);
  expect(purposes.filter((purpose) => purpose !== 'batch')).toEqual(['bisect', 'bisect', 'bisect', 'retest']);
  expect(run.withStatus('parked')).toEqual([bad]);
  expect(run.withStatus('landed')).toEqual(EIGHT.filter((id) => id !== bad));
});

test('two slots cut the suspects in thirds, and retest the last while the one before it is gated', () => {
  const run = queued([...'abcdefghi'], { batch: 9, gateWidth: 2 });
  const running = () => run.gates.map(({ purpose, items }) => `${purpose} ${items.join('')}`);
  run.endGate('red');
  expect(running()).toEqual(['bisect abc', 'bisect de']);
  run.endGate('green');
  run.land();
  run.endGate('red');
  run.endGate('cancelled');
  expect(running()).toEqual(['bisect d', 'retest e']);

  run.endGate('red', run.gates[1]);
  expect(run.withStatus('parked')).toEqual([]);
  run.endGate('green');
  run.land();
  expect(run.withStatus('parked')).toEqual(['e']);
});

test('the window halves on red, and grows back to the batch on green', () => {
  const batches = drain(queued([...'abcdefghijklmnop'], { batch: 4 }), 'a').filter(
    ({ purpose }) => purpose === 'batch',
  );
  expect(batches.map(({ items }) => items.join(''))).toEqual(['abcd', 'bc', 'defg', 'hijk', 'lmno', 'p']);
});

test.each(['green', 'red'] as const)(
  'with batch 1, a gate lost in a crash runs again under a later %s one',
  (verdict) => {
    const run = queued([...'abc'], { batch: 1, gateWidth: 3 });
    const [, second, third] = run.gates;
    run.endGate('green', second);
    run.endGate(verdict, third);
    run.record({ type: 'supervisor-started', pid: 2, rules: run.state.policy });
    expect(run.gates[0].items).toEqual(['a']);
  },
);
