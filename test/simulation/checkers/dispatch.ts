import assert from 'node:assert/strict';
import type { Checker } from './checker.js';
import { isFix, PlanAsRead } from './plan-as-read.js';

export const prerequisitesComeFirst: Checker = ({ repository }) => {
  const plan = new PlanAsRead();
  const blockedOn = new Map<string, string[]>();
  return (fact) => {
    // Any change to the graph may overrule a worker's word, by making a cycle of it.
    if (plan.note(fact).length > 0 || fact.type === 'items-held' || fact.type === 'items-ordered')
      blockedOn.clear();
    if (fact.type === 'attempt-ended' && fact.outcome.kind === 'blocked')
      blockedOn.set(fact.item, fact.outcome.after);
    if (fact.type === 'item-retried' || fact.type === 'item-withdrawn') blockedOn.delete(fact.item);
    if (fact.type === 'item-skipped' && isFix(fact.item)) plan.items.delete(fact.item);
    if (fact.type !== 'attempt-started') return;
    // The user's own work stands on the line as it was when they made it.
    const landed = repository.itemsIn(
      fact.kind === 'check' || fact.kind === 'submit' ? repository.green : fact.base,
    );
    for (const id of [...(plan.items.get(fact.item)?.after ?? []), ...(blockedOn.get(fact.item) ?? [])]) {
      assert(
        plan.items.get(id)?.done !== false ||
          plan.items.get(id)?.skipped !== undefined ||
          landed.includes(id),
        'an item starts without a prerequisite',
      );
    }
  };
};

export const overlapsTakeTurns: Checker = () => {
  const plan = new PlanAsRead();
  const running = new Map<number, string>();
  return (fact) => {
    plan.note(fact);
    if (fact.type === 'attempt-ended' || fact.type === 'attempt-cancelled') running.delete(fact.attempt);
    if (fact.type !== 'attempt-started') return;
    const touches = (id: string) => plan.items.get(id)?.touches ?? [];
    const claimed = [...running.values()].flatMap(touches);
    assert(!touches(fact.item).some((file) => claimed.includes(file)), 'overlapping items run together');
    running.set(fact.attempt, fact.item);
  };
};

/** A plan with an `after` that names no item does not read. A fix item is never in the plan. */
export const followUpsFitThePlan: Checker = () => {
  const fixes = new Set<string>();
  return (fact) => {
    if (fact.type !== 'items-added') return;
    for (const { id, after } of fact.items) {
      if (fact.origin !== 'follow-up') fixes.add(id);
      assert(!after.some((other) => fixes.has(other)), 'a follow-up comes after an item that the plan lacks');
    }
  };
};
