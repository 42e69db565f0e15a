import type { Point } from '../../../src/core/green-line/events.js';
import type { Fact } from '../model/world.js';

/** The green line's new tip, if the fact records a move. */
export function newTip(fact: Fact): Point | undefined {
  if (fact.type === 'landed') return fact.landing.point;
  return fact.type === 'target-joined' || fact.type === 'remote-joined' ? fact.point : undefined;
}
