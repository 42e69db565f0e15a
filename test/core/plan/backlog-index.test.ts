import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Event } from '../../../src/core/events.js';
import { apply } from '../../../src/core/fold.js';
import { item, Run } from '../harness.js';
import { assertIndexMatchesScan } from './index-matches-scan.js';

const IDS = [...'abcdefgh'];
const id = fc.constantFrom(...IDS);
const plan = fc
  .tuple(
    ...IDS.map((name, at) =>
      fc
        .record({
          after: fc.subarray(IDS.slice(0, at), { maxLength: Math.min(at, 2) }),
          stage: fc.constantFrom(undefined, 1, 2, 3),
          skipped: fc.constantFrom(undefined, undefined, undefined, 'optional'),
        })
        .map((fields) => item(name, fields)),
    ),
  )
  .chain((items) => fc.shuffledSubarray(items, { minLength: 5 }));
const landing = (name: string): Event => ({
  type: 'landed',
  landing: { point: { commit: name, key: name }, entries: [], items: [{ item: name, commit: name }] },
});
const event = fc.oneof(
  { weight: 4, arbitrary: id.map(landing) },
  id.map((item) => ({ type: 'item-skipped', item })),
  id.map((item) => ({ type: 'item-retried', item, allow: [] })),
  id.map((item) => ({ type: 'item-withdrawn', item, reason: '' })),
  fc.tuple(id, id).map(([item, fix]) => ({ type: 'items-held', items: [item], fix, fingerprint: '' })),
  plan.map((changed) => ({ type: 'plan-read', ids: changed.map(({ id }) => id), changed })),
);

test('the index agrees with a scan after any series of events', () => {
  fc.assert(
    fc.property(plan, fc.array(event, { minLength: 10 }), (items, events) => {
      const { state } = new Run(items, { workers: 0 });
      for (const next of events) {
        // The command refuses this.
        if (next.type === 'item-skipped' && state.plan.items.get(next.item)?.landed) continue;
        apply(state, { ...next, at: 0 });
        assertIndexMatchesScan(state);
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});

test.each([
  ['dependencies', (at: number) => ({ after: IDS.slice(Math.max(0, at - 1), at) })],
  ['stages', (at: number) => ({ stage: at })],
])('of items in a chain of %s, only the next is looked at', (_, fields) => {
  const { state } = new Run(
    IDS.map((name, at) => item(name, fields(at))),
    { workers: 0 },
  );
  for (const name of IDS) {
    expect(state.plan.index.unblocked.map(({ item }) => item.id)).toEqual([name]);
    apply(state, { ...landing(name), at: 0 });
  }
});
