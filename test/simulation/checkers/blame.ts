import assert from 'node:assert/strict';
import { failingOldTests, failingTests, failsGates, type Tree } from '../model/repository.js';
import type { Fact, World } from '../model/world.js';
import type { Checker } from './checker.js';
import { newTip } from './green-tip.js';
import { isFix } from './plan-as-read.js';

interface Run {
  tree: Tree;
  /** Positions in the sequence of facts. */
  startedAt: number;
  endedAt?: number;
  isLocal: boolean;
  passed?: boolean;
  failed?: boolean;
}

/** The gate runs and narrow runs so far, each item's work, and the green line's tips. */
class Account {
  readonly runs = new Map<number, Run>();
  readonly work = new Map<string, { commit: string; base: string }>();
  readonly tips: string[];
  private readonly bases = new Map<number, string>();
  private position = 0;

  constructor(private readonly world: World) {
    this.tips = [world.repository.green];
  }

  note(fact: Fact): void {
    const { repository } = this.world;
    const position = ++this.position;
    const tip = fact.type === 'supervisor-started' ? repository.green : newTip(fact)?.commit;
    if (tip) this.tips.push(tip);
    if (fact.type === 'attempt-started') this.bases.set(fact.attempt, fact.base);
    if (fact.type === 'work-saved') {
      const base = this.bases.get(fact.attempt);
      this.work.set(`attempt-${fact.attempt}`, { commit: fact.work?.commit ?? base, base });
    }
    if (fact.type === 'gate-started' || fact.type === 'narrow-run-started')
      this.runs.set(fact.gate, {
        tree: repository.tree(fact.point.commit),
        startedAt: position,
        isLocal: !fact.host,
      });
    const end = (passed: boolean, failed: boolean) =>
      Object.assign(this.runs.get(fact.gate), { endedAt: position, passed, failed });
    if (fact.type === 'gate-ended') end(fact.result.verdict === 'green', fact.result.verdict === 'red');
    if (fact.type === 'narrow-run-ended' && fact.result)
      end(fact.result.passed.length > 0, Boolean(fact.result.failure));
  }
}

/** Promise 6, to the letter: the work failed, then the check passed without it, and then it failed again. */
export const blameNeedsAControl: Checker = (world) => {
  const { repository } = world;
  const account = new Account(world);
  return (fact) => {
    account.note(fact);
    if (fact.type !== 'entry-refused' || fact.conflicts || !fact.item || isRepair(fact.item)) return;
    const { commit, base } = account.work.get(fact.entry);
    const changes = [...repository.tree(commit)].filter((change) => !repository.tree(base).has(change));
    if (changes.length === 0) return;
    const holdsWork = ({ tree }: Run) => changes.every((change) => tree.has(change));
    const runs = [...account.runs.values()];
    const reds = runs.filter((run) => run.failed && holdsWork(run));
    const controls = runs.filter((run) => run.passed && run.isLocal && !holdsWork(run));
    const isBetweenReds = ({ startedAt, endedAt }: Run) =>
      reds.some((red) => red.endedAt < startedAt) &&
      reds.some((red) => red.isLocal && red.startedAt > endedAt);
    assert(controls.some(isBetweenReds), 'work is blamed with no pass between two of its failures');
  };
};

/** Neither an outage nor a misleading hint sends good work back. A flake may, by failing every repeat. */
export const noGoodWorkIsRefused: Checker = (world) => {
  const { repository, faults } = world;
  const account = new Account(world);
  const isFlaky = faults.has('flaky-gates') || faults.has('flaky-tests');
  const failsOn = (tip: string, commit: string) => {
    const { tree } = repository.merge(tip, commit);
    const known = failingOldTests(repository.tree(account.tips.at(-1)));
    return failsGates(tree) || failingOldTests(tree).some((test) => !known.includes(test));
  };
  return (fact) => {
    account.note(fact);
    if (fact.type !== 'entry-refused' || fact.item === undefined) return;
    const { commit, base } = account.work.get(fact.entry);
    if (fact.conflicts) {
      const { conflicts } = repository.merge(account.tips.at(-1), commit);
      return assert(conflicts.length > 0, 'work is refused for a conflict that it does not have');
    }
    // A repair has no control to wait for: nothing passes without it.
    if (isFlaky || (isRepair(fact.item) && faults.has('database-outage'))) return;
    const laterTips = account.tips.filter((tip) => repository.contains(tip, base));
    assert(
      [base, ...laterTips].some((tip) => failsOn(tip, commit)),
      'good work is refused',
    );
  };
};

export const clashesAreFreeAndBounded: Checker = (world) => {
  const account = new Account(world);
  const clashes = new Map<string, number>();
  return (fact) => {
    account.note(fact);
    if (fact.type !== 'entry-refused' || fact.clash === undefined) return;
    const { commit } = account.work.get(fact.entry);
    const isTrusted =
      world.narrowRuns !== 'pass' && world.mission?.kind !== 'goal' && !world.faults.has('old-failures');
    assert(
      !isTrusted || !failsGates(world.repository.tree(commit)),
      'work that fails on its own base is redone for free',
    );
    clashes.set(fact.item, (clashes.get(fact.item) ?? 0) + 1);
    assert(clashes.get(fact.item) <= 12, 'an item clashes without end');
  };
};

export const outagesHoldTheFleet: Checker = (world) => {
  let startedAt: number | undefined;
  return (fact) => {
    if (fact.type === 'outage-started') startedAt = fact.at;
    if (fact.type === 'outage-ended' || fact.type === 'supervisor-started') startedAt = undefined;
    if (startedAt === undefined) return;
    if (fact.type === 'attempt-started') assert(isRepair(fact.item), 'work starts in an outage');
    if (fact.type === 'entry-refused' && !fact.conflicts)
      assert(isRepair(fact.item ?? ''), 'work is blamed in an outage');
    if (fact.type === 'items-added' && fact.origin === 'fix')
      assert(fact.at - startedAt >= world.policy.limits.outageMs, 'a fix is made for an outage at once');
  };
};

/** Promise 1 with its exception: only a test that fails on the green line may fail in what lands. */
export const knownFailuresOnlyShrink: Checker = ({ repository, faults }) => {
  let known: string[] | undefined;
  let isSettled = false;
  const cancelled = new Set<number>();
  return (fact) => {
    if (!faults.has('old-failures')) return;
    // Until a tip has passed, the user's commits are part of the baseline.
    if (fact.type === 'gate-cancelled') cancelled.add(fact.gate);
    if (fact.type === 'gate-ended')
      isSettled ||= fact.result.verdict === 'green' && !cancelled.has(fact.gate);
    if (fact.type === 'target-joined' && !isSettled) known = failingTests(repository.tree(fact.point.commit));
    if (fact.type === 'gate-passes') known ??= failingTests(repository.tree(fact.commit));
    if (fact.type !== 'landing-started' && fact.type !== 'landed') return;
    const failing = failingTests(repository.tree(fact.landing.point.commit));
    assert(
      failing.every((test) => known.includes(test)),
      'a test fails that is no known failure',
    );
    if (fact.type === 'landed') known = failing;
  };
};

function isRepair(item: string): boolean {
  return isFix(item) || item.startsWith('reset');
}
