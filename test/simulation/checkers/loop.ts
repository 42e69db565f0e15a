import assert from 'node:assert/strict';
import type { Checker } from './checker.js';
import { newTip } from './green-tip.js';

/** The owner's acts that give an item its attempts back. */
const FRESH_STARTS = ['item-retried', 'item-answered', 'work-submitted', 'work-rejected'];

const isStep = (item = '') => item.startsWith('step-');

/**
 * A step's failed iterations are bounded as any item's attempts are. An iteration that changes nothing but makes the
 * promise starts a new step, so it may be accepted only once for a tree, unless the user asks again.
 */
export const refutedPromiseCostsPatience: Checker = ({ mission, repository }) => {
  let line = repository.point(repository.green).key;
  let isRefuted = false;
  let isRepeated = false;
  const goalChecks = new Map<number, string>();
  return (fact) => {
    if (mission?.kind !== 'loop') return;
    const tip = newTip(fact)?.key ?? line;
    if (tip !== line || fact.type === 'supervisor-started' || fact.type === 'item-retried') isRefuted = false;
    line = tip;
    if (fact.type === 'gate-started' && fact.purpose === 'goal') goalChecks.set(fact.gate, fact.point.key);
    if (fact.type === 'gate-ended' && goalChecks.get(fact.gate) === line)
      isRefuted = fact.result.verdict === 'red';
    if (fact.type === 'agent-finished') isRepeated = fact.claim.isComplete === true && isRefuted;
    if (fact.type === 'attempt-ended' && isStep(fact.item) && fact.outcome.kind === 'no-change')
      assert(!isRepeated, 'a promise that `until` has refuted is accepted again');
  };
};

export const loopKeepsToItsPatience: Checker = ({ mission }) => {
  const failures = new Map<string, number>();
  const skipped = new Set<string>();
  const itemOf = new Map<number, string>();
  return (fact) => {
    if (mission?.kind !== 'loop') return;
    if (fact.type === 'attempt-started') itemOf.set(fact.attempt, fact.item);
    for (const item of fact.type === 'agent-down' ? fact.refunds.map((id) => itemOf.get(id)) : [])
      if (failures.has(item)) failures.set(item, failures.get(item) - 1);
    const hasFailed =
      (fact.type === 'attempt-ended' && fact.outcome.kind === 'failed') ||
      (fact.type === 'entry-refused' && !fact.toResolver);
    if (hasFailed) failures.set(fact.item, (failures.get(fact.item) ?? 0) + 1);
    if (FRESH_STARTS.includes(fact.type)) failures.delete(fact.item);
    if (fact.type === 'reset-requested') failures.clear();
    if (fact.type === 'landed') for (const { item } of fact.landing.items) failures.delete(item);
    if (fact.type === 'items-added' && fact.origin === 'step')
      assert(
        ![...failures].some(([item]) => isStep(item) && !skipped.has(item)),
        'a new step replaces one that has failed',
      );
    if (fact.type === 'item-skipped') skipped.add(fact.item);
    if (fact.type === 'attempt-started' && fact.kind === 'work' && isStep(fact.item))
      assert((failures.get(fact.item) ?? 0) < mission.patience, 'the loop goes on past its patience');
  };
};

export const loopKeepsItsPace: Checker = ({ mission }) => {
  let startedAt = -Infinity;
  return (fact) => {
    if (mission?.kind !== 'loop' || fact.type !== 'attempt-started') return;
    if (fact.kind !== 'work' || !isStep(fact.item)) return;
    assert(fact.at >= startedAt + (mission.everyMs ?? 0), 'an iteration starts too soon');
    startedAt = fact.at;
  };
};

export const loopRunsOneAttemptAtATime: Checker = ({ mission }) => {
  let running = 0;
  return (fact) => {
    if (fact.type === 'attempt-started') running += 1;
    if (fact.type === 'attempt-ended') running -= 1;
    assert(mission?.kind !== 'loop' || running <= 1, 'a loop runs two attempts at once');
  };
};

/** Work that has not landed is in the next iteration's, unless it no longer merges or a resolver took it over. */
export const loopLosesNoWork: Checker = ({ mission, repository }) => {
  const attempts = new Map<number, { item: string; base: string }>();
  const unlanded = new Map<string, string>();
  return (fact) => {
    if (mission?.kind !== 'loop') return;
    if (fact.type === 'attempt-started' && isStep(fact.item)) {
      if (fact.kind === 'work') attempts.set(fact.attempt, fact);
      else unlanded.delete(fact.item);
    }
    if (fact.type === 'landed') for (const { item } of fact.landing.items) unlanded.delete(item);
    if (fact.type !== 'work-saved' || !attempts.has(fact.attempt)) return;
    const { item, base } = attempts.get(fact.attempt);
    const earlier = unlanded.get(item);
    if (earlier && repository.merge(base, earlier).conflicts.length === 0) {
      const tree = repository.tree(fact.work?.commit ?? base);
      const isKept = [...repository.tree(earlier)].every((change) => tree.has(change));
      assert(isKept, "an iteration's work is lost");
    }
    if (fact.work) unlanded.set(item, fact.work.commit);
  };
};

export const loopEndsOnAPromise: Checker = ({ mission }) => {
  let isPromising = false;
  const promised = new Map<string, boolean>();
  const items = new Map<number, string>();
  let lastStep = '';
  const landed = new Set<string>();
  return (fact) => {
    if (mission?.kind !== 'loop') return;
    if (fact.type === 'items-added' && fact.origin === 'step') lastStep = fact.items[0].id;
    if (fact.type === 'attempt-started' && fact.kind === 'work') items.set(fact.attempt, fact.item);
    if (fact.type === 'agent-started') isPromising = false;
    if (fact.type === 'agent-promises') isPromising = true;
    if (fact.type === 'agent-finished') promised.set(items.get(fact.attempt), isPromising);
    if (fact.type === 'landed') for (const { item } of fact.landing.items) landed.add(item);
    if (fact.type === 'run-ended' && fact.end.state === 'achieved')
      assert(promised.get(lastStep) && landed.has(lastStep), 'achieved, with no promise that has landed');
  };
};
