import assert from 'node:assert/strict';
import { assignmentFor } from '../../../src/core/attempts/assignment.js';
import { concludeAttempt } from '../../../src/core/attempts/conclude.js';
import type { Claim } from '../../../src/core/attempts/events.js';
import { cancelledOutcome, judgeClaim, judgeCrash } from '../../../src/core/attempts/judge.js';
import { isRefunded, type Outcome } from '../../../src/core/attempts/outcome.js';
import type { Attempt } from '../../../src/core/attempts/state.js';
import type { WorkerAnswer } from '../../../src/core/attempts/worker-answer.js';
import { launchAgent } from './agents.js';
import { isLostWithHost } from './hosts.js';
import { loopClaim, missionEffect } from './mission-work.js';
import { failsRegressionCheck, OLD_TESTS, type Tree } from './repository.js';
import { FILES } from './scenario.js';
import type { Supervisor, Task } from './supervisor.js';
import type { World } from './world.js';

/** How one kind of attempt goes, from its start or from where a crash left it. */
type AttemptSteps = (supervisor: Supervisor, attempt: Attempt) => Generator<number, Outcome>;

const USAGE = { inputTokens: 60, outputTokens: 40, cachedTokens: 500, costUsd: 1 };

export const runAttempt = (supervisor: Supervisor, id: number): Task =>
  runAndConclude(supervisor, id, STEPS_BY_KIND[(supervisor.state.attempts.running.get(id) as Attempt).kind]);
export const recoverAttempt = (supervisor: Supervisor, id: number): Task =>
  runAndConclude(supervisor, id, salvage);

function* runAndConclude(supervisor: Supervisor, id: number, steps: AttemptSteps): Task {
  const attempt = supervisor.state.attempts.running.get(id) as Attempt;
  const outcome = yield* steps(supervisor, attempt);
  if ((attempt.claim && isRefunded(outcome)) || (attempt.claim && 'fault' in outcome && outcome.fault))
    supervisor.world.notifyCheckers({ type: 'work-awaits-review', item: attempt.item });
  supervisor.record(
    ...concludeAttempt(supervisor.state, attempt, { outcome, slotWaitMs: 0 }, supervisor.world.now),
  );
}

const work: AttemptSteps = function* (supervisor, attempt) {
  const { world } = supervisor;
  const { id } = attempt;
  yield world.random.between(10, 200);
  if (isAborted(supervisor, attempt)) return cancelledOutcome(attempt);
  if (world.injects('outcomes', 0.05)) return { kind: 'setup-failed', reason: 'set-up failed' };
  if (world.injects('outcomes', 0.03))
    return {
      kind: world.random.pick(['setup-failed', 'failed']),
      reason: 'service db died',
      isServiceDown: true,
    };
  supervisor.record({ type: 'agent-started', attempt: id, worktree: `worker-${attempt.worker}` });
  const unreviewed = finishedWork(supervisor, attempt);
  if (unreviewed) {
    if (unreviewed.isComplete) world.notifyCheckers({ type: 'agent-promises' });
    supervisor.record({ type: 'agent-finished', attempt: id, claim: unreviewed });
    saveUnchanged(supervisor, attempt);
    return yield* check(supervisor, attempt);
  }
  const trouble = launchAgent(supervisor, attempt.kind === 'work' ? 'worker' : 'resolver', attempt);
  if (trouble) {
    yield world.random.between(10, 300);
    saveUnchanged(supervisor, attempt);
    return trouble;
  }

  yield world.random.pick([500, 500, world.random.between(100, 4000)]);
  if (isLostWithHost(supervisor, attempt.host)) return { kind: 'interrupted', reason: 'its host is lost' };
  supervisor.record({ type: 'usage-reported', attempt: id, role: 'worker', usage: USAGE });
  const failure = isAborted(supervisor, attempt) ? cancelledOutcome(attempt) : randomFailure(supervisor);
  if (!failure)
    supervisor.record({ type: 'agent-finished', attempt: id, claim: claimOf(supervisor, attempt) });

  yield world.random.between(10, 100);
  saveWork(supervisor, attempt);
  return failure ?? (yield* check(supervisor, attempt));
};

const checkUsersWork: AttemptSteps = function* (supervisor, attempt) {
  const next = supervisor.state.plan.items.get(attempt.item)?.next;
  assert(next?.kind === 'check' || next?.kind === 'submit', 'there is no work to check');
  const { work } = next.kind === 'check' ? next.offer : next.submission;
  supervisor.record(
    { type: 'agent-finished', attempt: attempt.id, claim: { answer: { outcome: 'no-change' }, message: '' } },
    { type: 'work-saved', attempt: attempt.id, work, summary: attempt.item },
  );
  return yield* check(supervisor, attempt);
};

const revert: AttemptSteps = function* (supervisor, { id, item, base }) {
  const { world } = supervisor;
  const reset = supervisor.state.plan.items.get(item)?.reset;
  const remaining = [...(reset?.remaining ?? [])];
  let tip = reset?.from ?? base;
  yield world.random.between(10, 200);
  for (let commit = remaining.shift(); commit !== undefined; commit = remaining.shift()) {
    const theirs = world.repository.revert(tip, commit);
    if (world.injects('conflicts', 0.3))
      return { kind: 'conflicted', reason: 'a revert conflicts', ours: tip, theirs, files: ['a'], remaining };
    tip = theirs;
  }
  supervisor.record({
    type: 'work-saved',
    attempt: id,
    work: { commit: tip, ref: `attempts/${id}` },
    summary: item,
  });
  return { kind: 'done' };
};

const STEPS_BY_KIND = { work, resolve: work, check: checkUsersWork, submit: checkUsersWork, revert };

const salvage: AttemptSteps = function* (supervisor, attempt) {
  if (attempt.worktree === undefined && !attempt.claim) return judgeCrash(attempt);
  yield supervisor.world.random.between(10, 100);
  if (attempt.summary === undefined) saveWork(supervisor, attempt);
  if (attempt.claim) return yield* check(supervisor, attempt);
  return judgeCrash(attempt);
};

const check: AttemptSteps = function* (supervisor, attempt) {
  const { world } = supervisor;
  const outcome = yield* verify(supervisor, attempt);
  const isReviewed = world.agentOutage?.casting.jurors.length && attempt.kind !== 'check';
  if (!isReviewed || (outcome.kind !== 'done' && outcome.kind !== 'no-change')) return outcome;
  yield world.random.between(10, 300);
  return launchAgent(supervisor, 'reviewer', attempt) ?? outcome;
};

const verify: AttemptSteps = function* (supervisor, attempt) {
  const outcome = judgeClaim(attempt.claim as NonNullable<Attempt['claim']>, attempt.work !== undefined);
  const isRegressionFix = supervisor.state.plan.items.get(attempt.item)?.item.verify !== undefined;
  const hasVerify = isRegressionFix || supervisor.world.random.chance(0.3);
  if (!hasVerify || (outcome.kind !== 'done' && outcome.kind !== 'no-change')) return outcome;
  yield supervisor.world.random.between(10, 500);
  if (isAborted(supervisor, attempt)) return cancelledOutcome(attempt);
  const isUnfixed =
    isRegressionFix &&
    failsRegressionCheck(supervisor.world.repository.tree(attempt.work?.commit ?? attempt.base));
  return isUnfixed || supervisor.world.injects('outcomes', 0.2)
    ? { kind: 'failed', reason: 'verify failed', evidence: 'Error: a module is missing' }
    : outcome;
};

function isAborted(supervisor: Supervisor, { id }: Attempt): boolean {
  return supervisor.aborted.has(`attempt ${id}`);
}

export function randomFailure({ world }: Supervisor): Outcome | undefined {
  if (!world.injects('outcomes', 0.25)) return undefined;
  const reason = 'the agent failed';
  if (world.random.chance(0.1)) return { kind: 'unusable', reason };
  if (world.random.chance(0.1)) return { kind: 'unavailable', reason, until: world.now + 5000 };
  if (world.random.chance(0.1)) return { kind: 'failed', reason, isTooBig: true };
  return { kind: world.random.pick(['failed', 'failed', 'signalled', 'unavailable'] as const), reason };
}

function claimOf(supervisor: Supervisor, attempt: Attempt): Claim {
  if (attempt.kind !== 'work') return { answer: {}, message: '' };
  const { mission, plan } = supervisor.state;
  const claim = { answer: answer(supervisor), message: '' };
  const isIteration = mission?.kind === 'loop' && plan.items.get(attempt.item)?.origin === 'step';
  return isIteration ? loopClaim(supervisor, mission, attempt, claim) : claim;
}

function answer({ world, state }: Supervisor): WorkerAnswer {
  const { random } = world;
  const proposal = () => ({ title: `more ${random.between(1, 9)}` });
  return {
    outcome: world.injects('outcomes', 0.3)
      ? random.pick(['no-change', 'blocked', 'question'] as const)
      : 'done',
    after: random.some([...state.plan.items.keys(), 'unknown'], 0.15),
    sign: world.injects('follow-ups', 0.15) ? `sign ${random.between(1, 4)}` : undefined,
    followUps: world.injects('follow-ups', 0.3) ? [proposal(), proposal()] : undefined,
  };
}

/** The attempt's base, with the earlier work that the core says to carry over, if that still merges. */
function startingCommit({ world: { repository }, state }: Supervisor, attempt: Attempt): string {
  const itemState = state.plan.items.get(attempt.item);
  const carry =
    itemState && assignmentFor(state, attempt, itemState, { ref: '', guarded: [], signs: [] }).carry;
  if (!carry) return attempt.base;
  const { tree, conflicts } = repository.merge(attempt.base, carry);
  return conflicts.length > 0 ? attempt.base : repository.commit({ parents: [attempt.base], tree });
}

/** The claim of finished work that only has to be checked again. */
function finishedWork(supervisor: Supervisor, attempt: Attempt): Claim | undefined {
  const { state } = supervisor;
  const itemState = state.plan.items.get(attempt.item);
  const { finished, carry } = itemState
    ? assignmentFor(state, attempt, itemState, { ref: '', guarded: [], signs: [] })
    : {};
  return !carry || startingCommit(supervisor, attempt) !== attempt.base ? finished?.claim : undefined;
}

/** The worktree holds only what was carried into it. */
function saveUnchanged(supervisor: Supervisor, attempt: Attempt): void {
  const { id, item, base } = attempt;
  const commit = startingCommit(supervisor, attempt);
  const earlier = supervisor.state.plan.items.get(item)?.attempts.findLast(({ work }) => work)?.work;
  const work = commit === base ? undefined : { ...earlier, commit, ref: `attempts/${id}` };
  supervisor.record({ type: 'work-saved', attempt: id, work, summary: item });
}

function saveWork(supervisor: Supervisor, attempt: Attempt): void {
  const { id, item, kind, base, claim } = attempt;
  const start = startingCommit(supervisor, attempt);
  const { world } = supervisor;
  const { repository, random } = world;
  const itemState = supervisor.state.plan.items.get(item);
  assert(kind !== 'resolve' || attempt.cancelled || itemState?.conflict, 'there is no conflict to resolve');
  const mayFix = itemState?.origin === 'fix' && !world.injects('regressions', 0.8);
  // A loop's agent that makes the promise may or may not have changed something first.
  const isEmpty =
    (claim?.isComplete
      ? !world.areFaultsOver && random.chance(0.7)
      : claim?.answer.outcome === 'no-change') || world.injects('outcomes', 0.05);
  const change = {
    file: world.injects('conflicts', 0.8) ? random.pick(FILES) : undefined,
    isBad: world.injects('bad-work', 0.25),
    clash: world.injects('clashes', 0.4) ? random.pick(['x', 'y']) : undefined,
    regresses: world.injects('regressions', 0.2),
    breaksOld: world.injects('old-failures', 0.2) ? random.pick(OLD_TESTS) : undefined,
    fixes: mayFix ? repository.tree(start) : fixOfOldTest(world, start),
    ...missionEffect(world, item, repository.tree(start)),
  };
  const shape = world.injects('off-course', 0.3)
    ? { forward: random.pick(FILES), backward: random.pick(FILES) }
    : { forward: `made in ${id}`, backward: `undone in ${id}` };
  const commit = isEmpty ? start : repository.change(start, change);
  const files = [...repository.tree(commit)]
    .filter((each) => !repository.tree(base).has(each))
    .map((each) => `src/${each.id}.js`);
  const work = commit === base ? undefined : { commit, ref: `attempts/${id}`, shape, files };
  supervisor.record({ type: 'work-saved', attempt: id, work, summary: item });
}

function fixOfOldTest(world: World, commit: string): Tree | undefined {
  if (!world.injects('old-failures', 0.3)) return undefined;
  const test = world.random.pick(OLD_TESTS);
  return new Set([...world.repository.tree(commit)].filter(({ breaksOld }) => breaksOld === test));
}
