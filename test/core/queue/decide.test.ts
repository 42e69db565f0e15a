import { expect, test } from 'vitest';
import { item, Run } from '../harness.js';

const EIGHT = [...'abcdefgh'];

function queued(ids, rules = {}) {
  const run = new Run(
    ids.map((id) => item(id)),
    { workers: ids.length, ...rules },
  );
  // The gates have a long record of not being flaky.
  run.record({ type: 'flakiness-recalled', flakes: [], greenRuns: 100 });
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

test.each(EIGHT)(
  'bisection finds the bad item %s among eight in three runs, and gates it again after a control',
  (bad) => {
    const run = queued(EIGHT);
    const purposes = drain(run, bad).map(({ purpose }) => purpose);
    // The items after it serve as the control, if there are any.
    const control = bad === 'h' ? 'control' : 'batch';
    expect(purposes.slice(0, 6)).toEqual(['batch', 'bisect', 'bisect', 'bisect', control, 'suspect']);
    expect(purposes.slice(6).filter((purpose) => purpose !== 'batch')).toEqual([]);
    expect(run.withStatus('parked')).toEqual([bad]);
    expect(run.withStatus('landed')).toEqual(EIGHT.filter((id) => id !== bad));
  },
);

test('two slots cut the suspects in thirds, and the rest go on while the culprit is checked', () => {
  const run = queued([...'abcdefghi'], { batch: 9, gateWidth: 2 });
  const running = () => run.gates.map(({ purpose, items }) => `${purpose} ${items.join('')}`);
  run.endGate('red');
  expect(running()).toEqual(['bisect abc', 'bisect de']);
  run.endGate('green');
  run.land();
  run.endGate('red');
  run.endGate('cancelled');
  expect(running()).toEqual(['bisect d']);

  run.endGate('green');
  run.land();
  expect(running()).toEqual(['batch fghi']);
  run.endGate('green');
  run.land();
  expect([running(), run.withStatus('parked')]).toEqual([['suspect e'], []]);
  run.endGate('red');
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
