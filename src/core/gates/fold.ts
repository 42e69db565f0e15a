import { modeOf } from '../mission/modes.js';
import { dropUnlanding } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';
import type { GateResult } from './events.js';
import { checksOf } from './rules.js';
import type { GateRun } from './state.js';

export const gateReducers = {
  'gate-started': (state, { gate: id, purpose, point, items, host, at }) => {
    state.gates.lastId = id;
    if (purpose === 'regression') state.gates.regression.landingsSince = 0;
    state.gates.running.set(id, { id, purpose, point, items, host, startedAt: at, isCancelled: false });
  },

  /** A cancelled gate run holds its slot until it has really stopped. */
  'gate-cancelled': (state, { gate }) => {
    const run = state.gates.running.get(gate);
    if (run) run.isCancelled = true;
  },

  'gate-ended': (state, { gate, result }) => {
    const run = state.gates.running.get(gate);
    state.gates.running.delete(gate);
    if (run) recordVerdict(state, run, result);
  },

  'gate-flaky': (state, { name }) => {
    state.gates.flaky.set(name, (state.gates.flaky.get(name) ?? 0) + 1);
  },
} satisfies Partial<Reducers>;

/** Forgets the red verdicts, since the user may have fixed the machine. Green verdicts stay. */
export function forgetRedVerdicts(state: MutableState): void {
  for (const [key, verdict] of state.gates.verdicts) if (!verdict.isGreen) state.gates.verdicts.delete(key);
  if (state.gates.goal?.failure) state.gates.goal = undefined;
}

/** A gate that has passed on the green line must pass from then on, so verdicts that excused it no longer hold. */
export function reinstateGates(state: MutableState): void {
  const verdict = state.gates.verdicts.get(state.line.key);
  if (!modeOf(state).excusesGates || !verdict?.isGreen) return;
  const excused = (verdict.excused ?? []).filter((name) => state.gates.excused?.includes(name) ?? true);
  state.gates.excused = excused;
  for (const [key, other] of state.gates.verdicts) {
    if (other.isGreen && other.excused?.some((name) => !excused.includes(name)))
      state.gates.verdicts.delete(key);
  }
}

function recordVerdict(state: MutableState, run: GateRun, result: GateResult): void {
  const {
    purpose,
    point: { key, commit },
  } = run;
  if (result.verdict === 'cancelled') return;
  const failure = result.verdict === 'red' ? result.failure : undefined;
  if (purpose === 'goal') {
    if (!failure && state.gates.excused) state.gates.excused = [];
    // A goal with no command is not met yet: the reviewer has still to judge it.
    if (failure || state.policy.until !== undefined) state.gates.goal = { key, failure };
    return;
  }
  const { excused, reused } = result.verdict === 'green' ? result : {};
  const before = state.gates.verdicts.get(key);
  const reds = before?.isGreen === false ? before.reds + 1 : 1;
  state.gates.verdicts.set(
    key,
    failure ? { isGreen: false, reds, failure } : { isGreen: true, excused, reused },
  );
  if (checksOf(state, purpose) === 'gates') recordReuse(state, run, result);
  reinstateGates(state);
  if (purpose === 'regression') {
    state.gates.regression.isSuspect = failure !== undefined;
    if (!failure) state.gates.regression.passedAt = commit;
    // The regression check failed: requeue the candidates, since only the fix may land.
    else dropUnlanding(state);
  }
  if (purpose === 'batch') {
    state.queue.window = failure
      ? Math.ceil(state.queue.window / 2)
      : Math.min(state.queue.window * 2, state.policy.batch);
  }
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
