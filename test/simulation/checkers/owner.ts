import assert from 'node:assert/strict';
import type { Checker } from './checker.js';

const isByAgent = (kind: string) => kind === 'work' || kind === 'resolve';

export const heldWorkLandsOnceAccepted: Checker = () => {
  const unaccepted = new Set<string>();
  let isHolding = false;
  return (fact) => {
    if (fact.type === 'supervisor-started') isHolding = fact.rules.holdsWork === true;
    if (fact.type === 'attempt-started' && isByAgent(fact.kind)) unaccepted.add(fact.item);
    if (fact.type === 'attempt-started' && !isByAgent(fact.kind)) unaccepted.delete(fact.item);
    if (fact.type === 'work-accepted') unaccepted.delete(fact.item);
    if (fact.type === 'landing-started' && isHolding)
      assert(!fact.landing.items.some(({ item }) => unaccepted.has(item)), 'work lands unaccepted');
  };
};

export const takenItemIsLeftAlone: Checker = () => {
  const taken = new Set<string>();
  return (fact) => {
    if (fact.type === 'item-parked' && fact.kind === 'taken') taken.add(fact.item);
    if (['item-retried', 'work-rejected', 'item-withdrawn', 'item-skipped'].includes(fact.type))
      taken.delete(fact.item);
    if (fact.type === 'plan-read') {
      for (const id of taken) if (!fact.ids.includes(id)) taken.delete(id);
      for (const { id, done, skipped } of fact.changed) if (done || skipped) taken.delete(id);
    }
    if (fact.type === 'landed') for (const { item } of fact.landing.items) taken.delete(item);
    // The resolver may still merge the user's work with what has landed.
    if (fact.type === 'attempt-started' && fact.kind === 'work')
      assert(!taken.has(fact.item), 'an agent starts on an item that the user has taken');
  };
};
