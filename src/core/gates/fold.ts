import { noteNarrowRun, noteSuspectRun } from '../blame/fold.js';
import { countGreenRun } from '../flaky/fold.js';
import { confirmFailedChecks } from '../outage/refund.js';
import { adjustBatches, dropUnlanding } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { MutableState, State } from '../state.js';
import type { GateFailure, GateResult, GreenResult } from './events.js';
import { isControl, SETUP } from './events.js';
import { REUSED_SETUP } from './fresh-check.js';
import { hasPassedSince, redVerdict } from './queries.js';
import { checksOf } from './rules.js';
import type { GateRun, RedVerdict } from './state.js';
import { restoreKnownFailures } from './tolerance.js';
import { adoptLineVerdict, forgetFailures } from './verdicts.js';

export const gateReducers = {
  'gate-started': (state, { gate: id, purpose, point, items, host, suspect, at }) => {
    state.gates.lastId = id;
    if (purpose === 'regression') state.gates.regression.landingsSince = 0;
    if (purpose === 'batch') state.queue.isRestUngated = false;
    state.gates.running.set(id, {
      id,
      purpose,
      point,
      items,
      host,
      suspect,
      startedAt: at,
      isCancelled: false,
    });
  },

  'narrow-run-started': ({ gates }, { gate: id, point, items, only, suspect, at }) => {
    gates.lastId = id;
    gates.narrowRuns += 1;
    gates.running.set(id, {
      id,
      purpose: 'narrow',
      point,
      items,
      only,
      suspect,
      startedAt: at,
      isCancelled: false,
    });
  },

  /** A cancelled gate run holds its slot until it has really stopped. */
  'gate-cancelled': (state, { gate }) => {
    const run = state.gates.running.get(gate);
    if (run) run.isCancelled = true;
  },

  'gate-ended': (state, { gate, result, at }) => {
    const run = state.gates.running.get(gate);
    state.gates.running.delete(gate);
    if (!run || result.verdict === 'cancelled') return;
    const failure = result.verdict === 'red' ? result.failure : undefined;
    if (run.purpose === 'goal') return recordGoal(state, run, failure);
    if (result.verdict === 'green' && checksOf(state, run.purpose) === 'gates')
      recordPass(state, run, result);
    if (isControl(run.purpose)) return recordControl(state, run, result, at);
    recordVerdict(state, run, result, at);
    noteSuspectRun(state, run, failure, at);
  },

  'narrow-run-ended': (state, { gate, result, at }) => {
    const run = state.gates.running.get(gate);
    state.gates.running.delete(gate);
    if (run && result) noteNarrowRun(state, run, result, at);
  },
} satisfies Partial<Reducers>;

type Finished = Exclude<GateResult, { verdict: 'cancelled' }>;

function recordGoal(
  state: MutableState,
  { point: { key } }: GateRun,
  failure: GateFailure | undefined,
): void {
  if (!failure && state.gates.excused) passExcusedGates(state);
  // A goal with no command is not met yet: the reviewer has still to judge it.
  if (failure || state.policy.until !== undefined) state.gates.goal = { key, failure };
}

function passExcusedGates({ gates }: MutableState): void {
  for (const gate of gates.excused ?? []) gates.knownFailures?.delete(gate);
  gates.excused = [];
}

function recordPass(state: MutableState, { id, host, point }: GateRun, result: GreenResult): void {
  const { skipped = [], partial = [], reused = [], counts = [], times = [] } = result;
  const unproven = [...skipped, ...partial, ...(reused.includes(REUSED_SETUP) ? [SETUP] : [])];
  countGreenRun(state, unproven);
  for (const { gate } of counts) state.gates.testGates.add(gate);
  const { longestPassMs } = state.gates;
  for (const { gate, ms } of times) longestPassMs.set(gate, Math.max(ms, longestPassMs.get(gate) ?? 0));
  // Another machine's pass says nothing of this one's database or disk.
  if (host !== undefined || id < (state.gates.lastPass?.id ?? 0)) return;
  state.gates.lastPass = { id, unproven };
  confirmFailedChecks(state, id);
  const { failedControl, current } = state.outage;
  // A fix that passes ends an outage only by landing.
  if ((current && point.key !== state.line.key) || failedControl?.isRegression) return;
  if (failedControl && hasPassedSince(state, failedControl.failure.name, failedControl.since))
    state.outage.failedControl = undefined;
}

/** A control's commit has passed before, so its verdict stands whatever happens now. */
function recordControl(state: MutableState, run: GateRun, result: Finished, at: number): void {
  state.outage.isServiceInDoubt = undefined;
  if (result.verdict === 'red') {
    const before = state.outage.failedControl;
    state.outage.failedControl = {
      ...nextRed(state, before, result.failure, at - run.startedAt),
      endedAt: at,
      isRegression: run.purpose === 'regression-control',
    };
    return;
  }
  state.outage.failedControl = undefined;
  if (run.purpose === 'regression-control') state.gates.regression.lastPassId = run.id;
  else if (run.point.commit === state.line.commit && restoreKnownFailures(state, result))
    forgetFailures(state);
}

function recordVerdict(state: MutableState, run: GateRun, result: Finished, at: number): void {
  const { purpose, point } = run;
  const { gates } = state;
  if (result.verdict === 'green') {
    const { excused, reused, skipped, failing } = result;
    gates.verdicts.set(point.key, { isGreen: true, excused, reused, skipped, failing });
  } else
    gates.verdicts.set(
      point.key,
      nextRed(state, redVerdict(state, point), result.failure, at - run.startedAt),
    );
  if (checksOf(state, purpose) === 'gates') recordReuse(state, run, result);
  adoptLineVerdict(state, at);

  if (purpose === 'regression') {
    gates.regression.isSuspect = result.verdict === 'red';
    if (result.verdict === 'green')
      gates.regression = { ...gates.regression, passedAt: point.commit, lastPassId: run.id };
    // The regression check failed: requeue the candidates, since only the fix may land.
    else dropUnlanding(state);
  }
  if (purpose === 'batch') adjustBatches(state, result.verdict === 'red' ? result.failure : undefined);
}

function nextRed(
  state: State,
  before: RedVerdict | undefined,
  failure: GateFailure,
  durationMs: number,
): RedVerdict {
  const since = before?.failure.name === failure.name ? before.since : state.gates.lastId;
  return { isGreen: false, reds: (before?.reds ?? 0) + 1, failure, durationMs, since };
}

function recordReuse(
  state: MutableState,
  { purpose, point: { key, commit } }: GateRun,
  result: GateResult,
): void {
  if (result.verdict === 'red' && purpose === 'fresh') {
    state.gates.disagreement = { key };
    for (const [other, verdict] of state.gates.verdicts)
      if (verdict.isGreen && verdict.reused) state.gates.verdicts.delete(other);
  }
  if (result.verdict !== 'green' || result.reused) return;
  if (key === state.line.key) state.gates.lastFreshCommit = commit;
  // The same tree has now passed in a new checkout too, so the gate was flaky and the caches are not to blame.
  if (key === state.gates.disagreement?.key) state.gates.disagreement = undefined;
}
