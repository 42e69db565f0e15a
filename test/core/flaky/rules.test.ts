import { expect, test } from 'vitest';
import { recallFlakiness } from '../../../src/core/flaky/rules.js';
import { flakeRows } from '../../../src/core/views/tests.js';
import { broken, drain, eventsOf, queued } from '../blame/queue.js';
import { item, Run } from '../harness.js';

const OUTPUTS = ['unreadable', 'named', 'narrowable'] as const;

test.each(OUTPUTS)(
  'with %s output, a first flake that comes four times in a row refuses nothing',
  (output) => {
    const run = queued('a', { isNew: true });
    let reds = 0;
    drain(run, { failing: (items) => (items.includes('a') && ++reds <= 4 ? ['timing'] : []), output });
    expect(run.withStatus('landed')).toEqual(['a']);
    expect(flakeRows(run.state).map(({ name }) => name)).toEqual([
      output === 'unreadable' ? 'test' : 'timing (test)',
    ]);
  },
);

test('a slow gate that has never flaked is repeated only once', () => {
  const run = queued('a', { isNew: true });
  const failing = (items) => {
    for (let second = 0; second < 600; second += 10) {
      run.now += 10_000;
      run.record({ type: 'heartbeat' });
    }
    return broken('a')(items);
  };
  expect(drain(run, { failing, output: 'unreadable' })).toEqual(['batch a', 'control', 'suspect a']);
  expect(run.withStatus('parked')).toEqual(['a']);
});

function remembering(ids: string) {
  const earlier = queued('a');
  drain(earlier, {
    failing: (_, number) => (number === 2 || number === 3 ? ['timing'] : []),
    output: 'narrowable',
  });
  const run = queued(ids);
  run.record(...recallFlakiness(earlier.state));
  return run;
}

test('a test that flaked in an earlier run is retried rather than searched for', () => {
  const run = remembering('abcd');
  const runs = drain(run, { failing: (_, number) => (number <= 3 ? ['timing'] : []) });
  expect(runs).toEqual(['batch abcd', 'retest abcd', 'retest abcd']);
  expect(run.withStatus('landed')).toEqual([...'abcd']);
});

test('an item that makes a flaky test fail every time is still caught', () => {
  const run = remembering('abcd');
  drain(run, { failing: (items) => (items.includes('c') ? ['timing'] : []), output: 'narrowable' });
  expect([run.withStatus('parked'), run.withStatus('landed')]).toEqual([['c'], [...'abd']]);
});

test('a flaky test beside a broken one is not held against the culprit', () => {
  const run = remembering('abcd');
  drain(run, { failing: (items, number) => [...broken('b')(items), ...(number === 2 ? ['timing'] : [])] });
  expect(eventsOf(run, 'suspects-held')[0].suspects).toMatchObject([{ item: 'b', tests: ['b'] }]);
});

test('a quick gate is not called red at the start until chance is ruled out', () => {
  const run = new Run([item('a')], {}, 'red');
  expect(eventsOf(run, 'gate-started').length).toBeGreaterThan(5);
  expect(run.state.run.ended.cannotRun).toBe(true);
});
