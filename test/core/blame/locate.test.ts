import { expect, test } from 'vitest';
import { broken, drain, eventsOf, finishAttempts, queued, wholeRuns } from './queue.js';

const ITEMS = 'abcdefghijklmnop';
const LIMITS = queued('a').state.policy.limits;

test('one red batch leads to all its culprits by their files, and the rest is gated at once', () => {
  const run = queued(ITEMS);
  const runs = drain(run, { failing: broken('cgn'), output: 'narrowable' });
  expect(wholeRuns(runs)).toEqual([`batch ${ITEMS}`, 'batch abdefhijklmop']);
  expect(run.withStatus('parked')).toEqual([...'cgn']);
  expect(eventsOf(run, 'entry-refused').map(({ tests }) => tests)).toEqual([['c'], ['g'], ['n']]);
});

test('with no narrow runs, each hinted culprit is gated by itself between two passes', () => {
  const run = queued('abcd');
  expect(drain(run, { failing: broken('b') })).toEqual(['batch abcd', 'batch acd', 'suspect b', 'control']);
  expect(run.withStatus('parked')).toEqual(['b']);
});

test('tests that point to no file are searched for together, by narrow runs alone', () => {
  const run = queued(ITEMS);
  const runs = drain(run, { failing: broken('cgn'), output: 'narrowable', fileOf: () => 'test/all.js' });
  expect(wholeRuns(runs)).toEqual([`batch ${ITEMS}`, 'batch abdefhijklmop']);
  expect(run.withStatus('parked')).toEqual([...'cgn']);
});

test('named tests share the probes of a search by whole runs too', () => {
  const count = (output) => {
    const run = queued(ITEMS);
    const runs = drain(run, { failing: broken('bcgn'), output, fileOf: () => 'test/all.js' });
    expect(run.withStatus('parked')).toEqual([...'bcgn']);
    return runs.length;
  };
  expect(count('named')).toBeLessThan(count('unreadable'));
});

test.each(['named', 'narrowable'] as const)(
  'a misleading hint in %s output costs the innocent item nothing',
  (output) => {
    const run = queued('abcd');
    drain(run, { failing: broken('b'), output, fileOf: () => 'test/d.test.js' });
    expect(eventsOf(run, 'suspect-cleared').map(({ item }) => item)).toEqual(['d']);
    expect([run.withStatus('parked'), run.withStatus('landed')]).toEqual([['b'], [...'acd']]);
  },
);

test('an item that fails the same tests again is refused without another whole run', () => {
  const run = queued('abc', { limits: { ...LIMITS, attempts: 2 } });
  const gates = { failing: broken('b'), output: 'narrowable' } as const;
  drain(run, gates);
  finishAttempts(run);
  expect(wholeRuns(drain(run, gates))).toEqual([]);
  expect(run.withStatus('parked')).toEqual(['b']);
});

test.each(['unreadable', 'named', 'narrowable'] as const)(
  'with %s output, work that fails only once merged is redone in turn, for free',
  (output) => {
    const run = queued('abcd');
    // Each takes the next number. Work that was done on top of another's takes a different one.
    const baseOf = (id) => run.state.plan.items.get(id).attempts.at(-1).base;
    const failing = (items) => {
      const bases = items.filter((id) => id !== 'base').map(baseOf);
      return new Set(bases).size < bases.length ? ['numbers'] : [];
    };
    drain(run, { failing, output });
    expect(eventsOf(run, 'entry-refused').map(({ clash }) => typeof clash)).toEqual([
      'string',
      'string',
      'string',
    ]);
    while (run.running.length > 0) {
      expect(run.running).toHaveLength(1);
      finishAttempts(run);
      drain(run, { failing, output });
    }
    expect(run.withStatus('landed')).toEqual([...'abcd']);
  },
);

test('with one slot, the rest of a red batch is gated before its suspects are done with', () => {
  const run = queued('abcd', { gateWidth: 1 });
  const runs = drain(run, { failing: broken('b'), output: 'narrowable' });
  expect(runs.slice(0, 3)).toContain('batch acd');
});
