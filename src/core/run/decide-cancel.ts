import type { Attempt } from '../attempts/state.js';
import { lastRedLike } from '../blame/locate.js';
import { heldEntries, suspicionFor } from '../blame/queries.js';
import type { Event } from '../events.js';
import { isControl } from '../gates/events.js';
import { redVerdict } from '../gates/queries.js';
import type { GateRun } from '../gates/state.js';
import { isHealthy } from '../green-line/queries.js';
import { prerequisites, unlandedPrerequisites } from '../plan/queries.js';
import { isBuildable } from '../queue/queries.js';
import { openReset } from '../repair/queries.js';
import { openSuspects } from '../repair/search.js';
import type { State } from '../state.js';

/** Cancels the attempts and gate runs whose result is no longer needed. */
export function cancellations(state: State): Event[] {
  const actions: Event[] = [];
  for (const attempt of state.attempts.running.values()) {
    const reason = attempt.cancelled ? undefined : reasonToCancel(state, attempt);
    if (reason) actions.push({ type: 'attempt-cancelled', attempt: attempt.id, reason, charged: false });
  }
  if (state.scheduler.consult && !state.scheduler.consult.isCancelled && state.run.ending)
    actions.push({ type: 'consult-cancelled' });
  if (state.gates.running.size === 0 || isRebuilding(state)) return actions;
  const wanted = wantedKeys(state);
  for (const gate of state.gates.running.values()) {
    if (!gate.isCancelled && !isWanted(state, gate, wanted))
      actions.push({ type: 'gate-cancelled', gate: gate.id });
  }
  return actions;
}

function isWanted(state: State, run: GateRun, keys: Set<string>): boolean {
  const { ending } = state.run;
  if (ending?.state === 'stopped') return false;
  if (run.suspect !== undefined) return suspicionFor(state, run) !== undefined;
  // Let a control or a regression check finish after the green line has moved: its verdict is still useful.
  return keys.has(run.point.key) || isControl(run.purpose) || (run.purpose === 'regression' && !ending);
}

function reasonToCancel(state: State, attempt: Attempt): string | undefined {
  const itemState = state.plan.items.get(attempt.item);
  if (!itemState || itemState.isWithdrawn) return 'its item is no longer needed';
  if (itemState.status === 'skipped') return 'its item was skipped';
  if (itemState.status === 'landed') return 'its item was ticked in the plan';
  if (itemState.parked?.kind === 'taken') return 'you took its item';
  if (
    attempt.kind === 'work' &&
    unlandedPrerequisites(state, itemState).some(({ revertedFor }) => revertedFor !== undefined)
  )
    return 'what it builds on was reverted';
  const reverts = openReset(state)?.reset?.reverts;
  if (reverts?.some(({ item }) => prerequisites(itemState).includes(item)))
    return 'what it builds on is being reverted';
  if (!state.run.ending) return undefined;
  // Finished work is paid for, so unless the run must stop at once it goes on through its checks.
  const mayFinish = attempt.phase === 'checks' && state.run.ending.state !== 'stopped';
  return mayFinish ? undefined : state.run.ending.reason;
}

/**
 * Whether the queue is about to be rebuilt. After a commit that only edits the plan it gets the same tree keys, so
 * its gate runs must not be cancelled.
 */
function isRebuilding(state: State): boolean {
  const { target } = state;
  const { chain, waiting } = state.queue;
  const { ending } = state.run;
  if (ending?.state === 'stopped' || target.relation === 'rewritten') return false;
  return (
    chain.length === 0 &&
    isHealthy(state) &&
    !openReset(state) &&
    waiting.some(isBuildable) &&
    heldEntries(state).length === 0
  );
}

/** Speculation behind a red candidate holds the same fault. */
function wantedKeys(state: State): Set<string> {
  const { chain } = state.queue;
  const firstRed = chain.findIndex((candidate) => redVerdict(state, candidate));
  const candidates = firstRed === -1 ? chain : chain.slice(0, lastRedLike(state, firstRed) + 1);
  return new Set([state.line, ...openSuspects(state), ...candidates].map(({ key }) => key));
}
