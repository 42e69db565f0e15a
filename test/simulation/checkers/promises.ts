import assert from 'node:assert/strict';
import type { Checker } from './checker.js';
import { isFix, PlanAsRead } from './plan-as-read.js';

export const green: Checker = ({ repository }) => {
  const passed = new Set<string>();
  const hasPassed = (commit: string) => passed.has(repository.point(commit).key);
  return (fact) => {
    if (fact.type === 'gate-passes') passed.add(repository.point(fact.commit).key);
    if (fact.type === 'landing-started')
      assert(hasPassed(fact.landing.point.commit), 'an ungated tree lands');
    if (fact.type === 'fleet-moves' && fact.branch !== 'green') {
      assert(hasPassed(fact.to), `the ${fact.branch} moves to a tree that has not passed`);
    }
  };
};

export const achievedInFreshCheckout: Checker = ({ repository }) => {
  const trees = new Map<number, string>();
  const passedFresh = new Set<string>();
  return (fact) => {
    if (fact.type === 'gate-started' && fact.purpose !== 'goal') trees.set(fact.gate, fact.point.key);
    if (fact.type === 'gate-ended' && fact.result.verdict === 'green' && !fact.result.reused)
      passedFresh.add(trees.get(fact.gate));
    if (fact.type === 'run-ended' && fact.end.state === 'achieved')
      assert(passedFresh.has(repository.point(repository.green).key), 'achieved on the word of a cache');
  };
};

export const doneMeansLanded: Checker = ({ repository }) => {
  const checked = new Map<string, string[]>();
  const saved = new Map<number, string | undefined>();
  return (fact) => {
    if (fact.type === 'work-saved') saved.set(fact.attempt, fact.work?.commit);
    if (fact.type === 'attempt-ended' && ['done', 'no-change'].includes(fact.outcome.kind)) {
      checked.set(fact.item, [...(checked.get(fact.item) ?? []), saved.get(fact.attempt) ?? repository.root]);
    }
    if (fact.type !== 'fleet-ticks') return;
    const line = repository.tree(repository.green);
    const isOnLine = (work: string) => [...repository.tree(work)].every((change) => line.has(change));
    assert(checked.get(fact.item)?.some(isOnLine), 'an item is ticked without its checked work');
  };
};

/** A goal is met by its condition, whatever items are left. */
export const achievedMeansDone: Checker = ({ repository, mission }) => {
  const plan = new PlanAsRead();
  const skipped = new Set<string>();
  let target = repository.target;
  return (fact) => {
    plan.note(fact);
    if (fact.type === 'item-skipped') skipped.add(fact.item);
    if (fact.type === 'target-moved' || fact.type === 'target-followed') target = fact.commit ?? target;
    if (fact.type !== 'run-ended' || fact.end.state !== 'achieved') return;
    const landed = repository.itemsIn(repository.green);
    const missing = [...plan.items.values()].filter(
      ({ id, done, skipped: mark }) =>
        !done && mark === undefined && !isFix(id) && !skipped.has(id) && !landed.includes(id),
    );
    assert(missing.length === 0 || mission?.kind === 'goal', 'achieved, with items left');
    assert(repository.contains(target, repository.green), 'achieved, with the target behind the line');
  };
};

/** All that the fleet added or took back has reached the user's file, and no tick of its own is stale. */
export const achievedPlanIsWritten: Checker = (world) => {
  const ticked = new Set<string>();
  return (fact) => {
    if (fact.type === 'fleet-ticks') ticked.add(fact.item);
    if (
      fact.type !== 'run-ended' ||
      fact.end.state !== 'achieved' ||
      world.faults.has('plan-edits') ||
      world.mission
    )
      return;
    const landed = world.repository.itemsIn(world.repository.green).filter((id) => !isFix(id));
    const done = world.plan.filter((item) => item.done).map(({ id }) => id);
    assert(
      landed.every((id) => done.includes(id)),
      'a landed item is not ticked in the plan',
    );
    assert(
      done.every((id) => !ticked.has(id) || landed.includes(id)),
      'a reverted item is still ticked',
    );
  };
};

export const historyIsKept: Checker =
  ({ repository }) =>
  (fact) => {
    if (fact.type === 'fleet-moves') assert(repository.contains(fact.to, fact.from), 'history is rewritten');
  };

/** Checked work is redone only when the queue or the user turned it down. */
export const workIsKept: Checker = ({ repository }) => {
  const stages = new Map<string, 'running' | 'finished'>();
  const held = new Set<string>();
  let listed: string[] = [];
  return (fact) => {
    switch (fact.type) {
      case 'attempt-started':
        assert(stages.get(fact.item) !== 'finished', 'finished work is paid for again');
        assert(!repository.itemsIn(fact.base).includes(fact.item), 'landed work is paid for again');
        stages.set(fact.item, 'running');
        break;
      case 'attempt-ended':
        if (fact.outcome.kind === 'done' && stages.has(fact.item)) stages.set(fact.item, 'finished');
        break;
      case 'item-parked':
        if (fact.kind === 'taken') stages.delete(fact.item);
        if (fact.kind === 'held') held.add(fact.item);
        break;
      case 'work-accepted':
        held.delete(fact.item);
        break;
      case 'item-retried':
      case 'work-submitted':
        if (held.delete(fact.item)) stages.delete(fact.item);
        break;
      case 'work-rejected':
      case 'entry-refused':
      case 'item-skipped':
      case 'item-withdrawn':
        stages.delete(fact.item ?? '');
        break;
      case 'plan-revised':
        for (const { id } of fact.revision.remove) stages.delete(id);
        break;
      case 'reset-requested':
        // What was built on the reverted work is redone with it.
        stages.clear();
        break;
      case 'landed':
        for (const { item } of fact.landing.items) stages.delete(item);
        break;
      case 'plan-read':
        for (const id of listed) if (!fact.ids.includes(id)) stages.delete(id);
        for (const { id, done, skipped } of fact.changed) if (done || skipped) stages.delete(id);
        listed = fact.ids;
    }
  };
};

export const worktreesAreSavedFirst: Checker = () => {
  const workers = new Map<number, string>();
  return (fact) => {
    if (fact.type === 'attempt-ended') workers.delete(fact.attempt);
    if (fact.type !== 'attempt-started') return;
    const worktree = `${fact.host} ${fact.worker}`;
    assert(![...workers.values()].includes(worktree), 'a worktree is reused before it is saved');
    workers.set(fact.attempt, worktree);
  };
};

/** Unless a reset took the first landing back. */
export const nothingLandsTwice: Checker =
  ({ repository }) =>
  (fact) => {
    if (fact.type !== 'fleet-moves') return;
    const items = repository.itemsIn(fact.to);
    assert.equal(new Set(items).size, items.length, 'an item lands twice');
  };
