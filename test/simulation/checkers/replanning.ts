import assert from 'node:assert/strict';
import type { Checker } from './checker.js';
import { PlanAsRead } from './plan-as-read.js';

export const replans: Checker = (world) => {
  let [granted, revisions, rounds] = [0, 0, 0];
  const itemOf = new Map<number, string>();
  const splits = new Set<string>();
  return (fact) => {
    if (fact.type === 'attempt-started') itemOf.set(fact.attempt, fact.item);
    if (fact.type === 'split-wanted') splits.add(fact.item);
    if (fact.type === 'plan-revised') splits.delete(fact.split);
    // A split that an agent's outage led to is called off.
    if (fact.type === 'agent-down')
      granted -= fact.refunds.filter((id) => splits.delete(itemOf.get(id))).length;
    // Each round of a goal is planned once, which is no replan.
    if (fact.type === 'round-started') rounds += 1;
    if (fact.type === 'split-wanted') granted += 1;
    if (fact.type === 'drift-noticed' && fact.drift.status === 'pending') granted += 1;
    if (fact.type === 'drift-settled' && fact.status === 'pending') granted += 1;
    if (fact.type === 'plan-revised' || (fact.type === 'items-added' && fact.origin === 'shared-fix'))
      revisions += 1;
    assert(granted <= (world.policy.limits.replans ?? 0), 'a replan passes limits.replans');
    assert(revisions <= granted + rounds, 'the plan is revised more often than was granted');
  };
};

export const repairsLandAlone: Checker = () => {
  let reset: string | undefined;
  let fix: string | undefined;
  const close = (item: string) => {
    if (item === reset) reset = undefined;
    if (item === fix) fix = undefined;
  };
  return (fact) => {
    if (fact.type === 'reset-requested') reset = fact.item;
    if (fact.type === 'items-added' && fact.origin === 'fix') fix = fact.items[0].id;
    if (fact.type === 'item-withdrawn' || (fact.type === 'item-skipped' && fact.item === reset))
      close(fact.item);
    if (fact.type === 'landed') for (const { item } of fact.landing.items) close(item);
    const only = reset ?? fix;
    if (fact.type !== 'landing-started' || only === undefined) return;
    assert(
      fact.landing.items.every(({ item }) => item === only),
      'other work lands while a repair is open',
    );
  };
};

/** With nothing parked, only a skipped prerequisite may leave an item that cannot start. */
export const nothingDeadlocks: Checker = () => {
  const plan = new PlanAsRead();
  const skipped = new Set<string>();
  return (fact) => {
    plan.note(fact);
    if (fact.type === 'item-skipped') skipped.add(fact.item);
    if (fact.type === 'item-retried') skipped.delete(fact.item);
    if (fact.type !== 'run-ended' || !/items? left$/.test(fact.end.reason)) return;
    assert(
      skipped.size > 0 || [...plan.items.values()].some((item) => item.skipped),
      'items wait for each other',
    );
  };
};

export const onlyLandingsAreReverted: Checker = ({ repository }) => {
  const reverted = new Set<string>();
  return (fact) => {
    if (fact.type !== 'landed') return;
    for (const commit of fact.landing.items.flatMap((item) => repository.read(item.commit).reverts ?? [])) {
      assert(!reverted.has(commit), 'a landing is reverted twice');
      reverted.add(commit);
    }
  };
};

/** The scheduler or a worker may say better what an item needs, and a stage never holds up what an earlier one needs. */
export const stagesAreHonoured: Checker = ({ repository }) => {
  const plan = new PlanAsRead();
  const exempt = new Set<string>();
  const free = (...ids: string[]) => {
    for (const id of ids) exempt.add(id);
  };
  return (fact) => {
    plan.note(fact);
    if (fact.type === 'items-ordered' && !fact.isFallback)
      free(...fact.order.flatMap(({ id, after }) => [id, ...after]));
    if (fact.type === 'plan-revised') {
      const { add, replace } = fact.revision;
      free(...[...add, ...replace.map(({ item }) => item)].flatMap(({ id, after }) => [id, ...after]));
    }
    if (fact.type === 'attempt-ended' && fact.outcome.kind === 'blocked')
      free(fact.item, ...fact.outcome.after);
    if (fact.type === 'item-skipped') free(fact.item);
    if (fact.type !== 'attempt-started') return;
    for (const id of exempt) free(...(plan.items.get(id)?.after ?? []));
    const stage = exempt.has(fact.item) ? undefined : plan.items.get(fact.item)?.stage;
    if (stage === undefined) return;
    const landed = repository.itemsIn(repository.green);
    for (const { id, done, skipped, stage: other = stage } of plan.items.values()) {
      const isOpen = !done && skipped === undefined && !exempt.has(id) && !landed.includes(id);
      assert(!isOpen || other >= stage, 'an item starts before an earlier stage is done');
    }
  };
};
