import { isSubset } from '../../base/is-subset.js';
import type { GateFailure, NarrowResult } from '../gates/events.js';
import { testNames } from '../gates/events.js';
import { isGreen } from '../gates/queries.js';
import type { GateRun } from '../gates/state.js';
import { dropCandidates } from '../queue/chain.js';
import type { TestOutcome } from '../queue/state.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';
import { suspicionFor, withTests } from './queries.js';
import type { CheckedTree, Suspicion } from './state.js';
import { newSuspicion } from './suspicion.js';

/** After this many, a suspect that fails in a new way each time is blamed for that. */
const MAX_SURPRISES = 2;

export const blameReducers = {
  'suspects-held': (state, { key, suspects }) => {
    const { chain } = state.queue;
    const verdict = state.gates.verdicts.get(key);
    const first = chain.findIndex(({ entry }) => suspects.some((suspect) => suspect.entry === entry.id));
    if (verdict?.isGreen !== false || first === -1) return;
    for (const candidate of chain) {
      const suspect = suspects.find(({ entry }) => entry === candidate.entry.id);
      if (suspect) candidate.entry.suspicion = newSuspicion(state, candidate, suspect, verdict);
    }
    dropCandidates(state, first);
    state.queue.isRestUngated = true;
  },

  'suspect-cleared': (state, { entry: id }) => {
    const entry = state.queue.waiting.find((waiting) => waiting.id === id);
    if (!entry) return;
    const foundBy = entry.suspicion?.foundBy;
    entry.suspicion = undefined;
    entry.wasCleared = foundBy !== 'history';
    // It may still fail once merged, and would then hold up a whole batch again.
    if (entry.kind === 'item' && (foundBy === 'files' || foundBy === 'search')) entry.isAlone = true;
  },

  'tests-vanished': (state, { item, findings }) => {
    const attempt = state.plan.items.get(item)?.attempts.at(-1);
    if (attempt) attempt.vanishedTests = [...(attempt.vanishedTests ?? []), ...findings];
  },
} satisfies Partial<Reducers>;

/** Takes in a whole gate run on a suspect. */
export function noteSuspectRun(
  state: MutableState,
  run: GateRun,
  failure: GateFailure | undefined,
  at: number,
): void {
  const suspicion = suspicionFor(state, run);
  if (!suspicion) return;
  suspicion.durationMs = at - run.startedAt;
  if (failure) noteFailedRun(state, suspicion, failure);
  else notePass(state, suspicion);
}

function noteFailedRun(state: MutableState, suspicion: Suspicion, failure: GateFailure): void {
  const isSurprise = !isSameFailure(suspicion, failure) && suspicion.surprises < MAX_SURPRISES;
  suspicion.failure = failure;
  suspicion.seenTests = [...new Set([...suspicion.seenTests, ...(testNames(failure) ?? [])])];
  if (isSurprise) {
    suspicion.surprises += 1;
    restart(state, suspicion, suspicion.point);
  } else noteRed(state, suspicion);
}

/** Takes in a narrow run: on a candidate, on a suspect, or on the same commit without the suspect. */
export function noteNarrowRun(state: MutableState, run: GateRun, result: NarrowResult, at: number): void {
  const failed = (result.failure && testNames(result.failure)) ?? [];
  const selected = (run.only && testNames(run.only)) ?? [];
  if (run.suspect === undefined) {
    const outcomeOf = (test: string): TestOutcome =>
      failed.includes(test) ? 'failed' : result.passed.includes(test) ? 'passed' : 'not-run';
    const outcomes = selected.map((test) => [test, outcomeOf(test)] as const);
    // Candidates that only tick the plan share their tree with the one before.
    for (const candidate of state.queue.chain.filter(({ key }) => key === run.point.key))
      candidate.narrowResults = new Map([...(candidate.narrowResults ?? []), ...outcomes]);
    return;
  }
  const suspicion = suspicionFor(state, run);
  if (!suspicion) return;
  suspicion.durationMs = at - run.startedAt;
  if (run.point.key !== suspicion.point.key) noteNarrowControl(state, suspicion, result.passed, failed);
  else if (result.failure && failed.length > 0) {
    suspicion.failure = { ...result.failure, runner: suspicion.failure.runner };
    noteRed(state, suspicion);
  } else if (suspicion.foundBy !== 'gate') suspicion.isCleared = true;
  else if (isSubset(selected, result.passed) && suspicion.point.key === suspicion.own?.key)
    notePass(state, suspicion);
  // The tests failed among all the others, and do not by themselves.
  else switchToWholeRuns(state, suspicion);
}

function noteNarrowControl(
  state: MutableState,
  suspicion: Suspicion,
  passed: readonly string[],
  failed: string[],
): void {
  if (passed.length > 0) {
    suspicion.narrowControl = 'passed';
    suspicion.failure = withTests(suspicion.failure, passed);
  } else if (failed.length === 0) suspicion.narrowControl = 'absent';
  // No whole run has failed with this work yet, so it may as well join a batch.
  else if (suspicion.foundBy === 'history') suspicion.isCleared = true;
  else switchToWholeRuns(state, suspicion);
}

function isSameFailure({ failure: before, seenTests }: Suspicion, failure: GateFailure): boolean {
  const tests = testNames(failure);
  return (
    failure.name === before.name && (tests ? isSubset(tests, seenTests) : failure.reason === before.reason)
  );
}

function noteRed(state: MutableState, suspicion: Suspicion): void {
  suspicion.reds += 1;
  requireNewControl(state, suspicion);
}

/** Work that passes on its own base may still fail once merged, which is a conflict. */
function notePass(state: MutableState, suspicion: Suspicion): void {
  const { merged, point } = suspicion;
  if (!merged || merged.key === point.key) suspicion.isCleared = true;
  // The control that came before this run serves the merged tree too, unless it ran on the work's own base.
  else if (suspicion.isNarrow || suspicion.reds > 0) restart(state, suspicion, merged);
  else suspicion.point = merged;
}

function switchToWholeRuns(state: MutableState, suspicion: Suspicion): void {
  suspicion.isNarrow = false;
  const { own, point } = suspicion;
  restart(state, suspicion, own && !isGreen(state, own) ? own : point);
}

function restart(state: MutableState, suspicion: Suspicion, point: CheckedTree): void {
  suspicion.point = point;
  suspicion.reds = 0;
  requireNewControl(state, suspicion);
}

function requireNewControl(state: MutableState, suspicion: Suspicion): void {
  suspicion.since = state.gates.lastId;
  suspicion.narrowControl = undefined;
}
