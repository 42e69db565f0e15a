import assert from 'node:assert/strict';
import { concludeAttempt } from '../../../src/core/attempts/conclude.js';
import { cancelledOutcome, judgeClaim, judgeCrash } from '../../../src/core/attempts/judge.js';
import type { Outcome } from '../../../src/core/attempts/outcome.js';
import type { Attempt } from '../../../src/core/attempts/state.js';
import type { WorkerAnswer } from '../../../src/core/attempts/worker-answer.js';
import { isLost } from './hosts.js';
import { hasRegressed } from './repository.js';
import { FILES } from './scenario.js';
import type { Supervisor, Task } from './supervisor.js';

/** How one kind of attempt goes, from its start or from where a crash left it. */
type Course = (it: Supervisor, attempt: Attempt) => Generator<number, Outcome>;

const USAGE = { inputTokens: 60, outputTokens: 40, cachedTokens: 500, costUsd: 1 };

export const runAttempt = (it: Supervisor, id: number): Task =>
  follow(it, id, COURSES[(it.state.attempts.running.get(id) as Attempt).kind]);
export const recoverAttempt = (it: Supervisor, id: number): Task => follow(it, id, salvage);

function* follow(it: Supervisor, id: number, course: Course): Task {
  const attempt = it.state.attempts.running.get(id) as Attempt;
  const outcome = yield* course(it, attempt);
  it.record(...concludeAttempt(it.state, attempt, { outcome, slotWaitMs: 0 }, it.world.now));
}

const work: Course = function* (it, attempt) {
  const { world } = it;
  const { id } = attempt;
  yield world.dice.between(10, 200);
  if (isAborted(it, attempt)) return cancelledOutcome(attempt);
  if (world.strikes('outcomes', 0.05)) return { kind: 'setup-failed', reason: 'set-up failed' };
  it.record({ type: 'agent-started', attempt: id, worktree: `worker-${attempt.worker}` });

  yield world.dice.pick([500, 500, world.dice.between(100, 4000)]);
  if (isLost(it, attempt.host)) return { kind: 'interrupted', reason: 'its host is lost' };
  it.record({ type: 'usage-reported', attempt: id, role: 'worker', usage: USAGE });
  const mishap = isAborted(it, attempt) ? cancelledOutcome(attempt) : randomMishap(it);
  if (!mishap)
    it.record({
      type: 'agent-finished',
      attempt: id,
      claim: { answer: attempt.kind === 'work' ? answer(it) : {}, message: '' },
    });

  yield world.dice.between(10, 100);
  saveWork(it, attempt);
  return mishap ?? (yield* check(it, attempt));
};

const tryOffer: Course = function* (it, attempt) {
  const next = it.state.plan.items.get(attempt.item)?.next;
  assert(next?.kind === 'check', 'there is no resolution to check');
  it.record(
    { type: 'agent-finished', attempt: attempt.id, claim: { answer: { outcome: 'no-change' }, message: '' } },
    { type: 'work-saved', attempt: attempt.id, work: next.offer.work, summary: attempt.item },
  );
  return yield* check(it, attempt);
};

const revert: Course = function* (it, { id, item, base }) {
  const { world } = it;
  const reset = it.state.plan.items.get(item)?.reset;
  const remaining = [...(reset?.remaining ?? [])];
  let tip = reset?.from ?? base;
  yield world.dice.between(10, 200);
  for (let commit = remaining.shift(); commit !== undefined; commit = remaining.shift()) {
    const theirs = world.repository.revert(tip, commit);
    if (world.strikes('conflicts', 0.3))
      return { kind: 'conflicted', reason: 'a revert conflicts', ours: tip, theirs, files: ['a'], remaining };
    tip = theirs;
  }
  it.record({ type: 'work-saved', attempt: id, work: { commit: tip, ref: `attempts/${id}` }, summary: item });
  return { kind: 'done' };
};

const COURSES = { work, resolve: work, check: tryOffer, revert };

const salvage: Course = function* (it, attempt) {
  if (attempt.worktree === undefined && !attempt.claim) return judgeCrash(attempt);
  yield it.world.dice.between(10, 100);
  if (attempt.summary === undefined) saveWork(it, attempt);
  if (attempt.claim) return yield* check(it, attempt);
  return judgeCrash(attempt);
};

const check: Course = function* (it, attempt) {
  const outcome = judgeClaim(attempt.claim as NonNullable<Attempt['claim']>, attempt.work !== undefined);
  const isRegressionFix = it.state.plan.items.get(attempt.item)?.item.verify !== undefined;
  const hasVerify = isRegressionFix || it.world.dice.chance(0.3);
  if (!hasVerify || (outcome.kind !== 'done' && outcome.kind !== 'no-change')) return outcome;
  yield it.world.dice.between(10, 500);
  if (isAborted(it, attempt)) return cancelledOutcome(attempt);
  const isUnmended =
    isRegressionFix && hasRegressed(it.world.repository.tree(attempt.work?.commit ?? attempt.base));
  return isUnmended || it.world.strikes('outcomes', 0.2)
    ? { kind: 'failed', reason: 'verify failed', evidence: 'Error: a module is missing' }
    : outcome;
};

function isAborted(it: Supervisor, { id }: Attempt): boolean {
  return it.aborted.has(`attempt ${id}`);
}

export function randomMishap({ world }: Supervisor): Outcome | undefined {
  if (!world.strikes('outcomes', 0.25)) return undefined;
  const reason = 'a mishap';
  if (world.dice.chance(0.1)) return { kind: 'unusable', reason };
  if (world.dice.chance(0.1)) return { kind: 'unavailable', reason, until: world.now + 5000 };
  if (world.dice.chance(0.1)) return { kind: 'failed', reason, isTooBig: true };
  return { kind: world.dice.pick(['failed', 'failed', 'signalled', 'unavailable'] as const), reason };
}

function answer({ world, state }: Supervisor): WorkerAnswer {
  const { dice } = world;
  const proposal = () => ({ title: `more ${dice.between(1, 9)}` });
  return {
    outcome: world.strikes('outcomes', 0.3)
      ? dice.pick(['no-change', 'blocked', 'question'] as const)
      : 'done',
    after: dice.some([...state.plan.items.keys(), 'unknown'], 0.15),
    sign: world.strikes('follow-ups', 0.15) ? `sign ${dice.between(1, 4)}` : undefined,
    followUps: world.strikes('follow-ups', 0.3) ? [proposal(), proposal()] : undefined,
  };
}

function saveWork(it: Supervisor, { id, item, kind, base, claim }: Attempt): void {
  const { world } = it;
  const { repository, dice } = world;
  const itemState = it.state.plan.items.get(item);
  assert(kind !== 'resolve' || itemState?.conflict, 'there is no conflict to resolve');
  const mayMend = itemState?.origin === 'fix' && !world.strikes('regressions', 0.8);
  const isEmpty = claim?.answer.outcome === 'no-change' || world.strikes('outcomes', 0.05);
  const change = {
    file: world.strikes('conflicts', 0.8) ? dice.pick(FILES) : undefined,
    isBad: world.strikes('bad-work', 0.25),
    clash: world.strikes('clashes', 0.4) ? dice.pick(['x', 'y']) : undefined,
    regresses: world.strikes('regressions', 0.2),
    mends: mayMend ? repository.tree(base) : undefined,
  };
  const shape = world.strikes('off-course', 0.3)
    ? { forward: dice.pick(FILES), backward: dice.pick(FILES) }
    : undefined;
  const work = isEmpty
    ? undefined
    : { commit: repository.change(base, change), ref: `attempts/${id}`, shape };
  it.record({ type: 'work-saved', attempt: id, work, summary: item });
}
