// What may be red on a green line: a goal's gates, and known failures. Whatever passes there once must pass from then on.

import { z } from 'zod';
import { isSubset } from '../../base/is-subset.js';
import type { Stored } from '../define-event.js';
import { modeOf } from '../mission/modes.js';
import type { MutableState, State } from '../state.js';
import type { GatePurpose, GreenResult } from './events.js';
import { checksOf } from './rules.js';
import type { GreenVerdict } from './state.js';

export const toleranceSchema = z.object({
  /** A goal has yet to make the gate pass. */
  isExcused: z.boolean().optional(),
  /** The only tests that may fail, even in an excused gate. */
  knownFailures: z.array(z.string()).optional(),
  /** The tests that fail in this run become the known failures. */
  learnsFailures: z.boolean().optional(),
});

/** How a gate may fail in a run that still counts as green. */
export type Tolerance = Stored<typeof toleranceSchema>;

export function toleranceOf(state: State, purpose: GatePurpose, gate: string): Tolerance {
  if (checksOf(state, purpose) !== 'gates') return {};
  const { excused, knownFailures, firstKnownFailures } = state.gates;
  return {
    isExcused: modeOf(state).excusesGates && (excused?.includes(gate) ?? true),
    // A known failure that passed only by chance would otherwise look like an outage when it fails again.
    knownFailures: (purpose === 'control' ? firstKnownFailures : knownFailures)?.get(gate),
    learnsFailures: state.policy.hasKnownFailures === true && knownFailures === undefined,
  };
}

/** Whether something passes in this verdict that may still fail on the green line. */
export function tightensTolerance({ gates }: State, verdict: GreenVerdict): boolean {
  return (
    (gates.excused ?? []).some((gate) => !verdict.excused?.includes(gate)) ||
    [...(gates.knownFailures ?? [])].some(
      ([gate, tests]) =>
        !verdict.skipped?.includes(gate) && (failingIn(verdict, gate)?.length ?? 0) < tests.length,
    )
  );
}

/** Tolerates no more than fails on the green line's tip, and forgets the verdicts that needed more. */
export function tightenTolerance(state: MutableState, now: number): void {
  const { gates } = state;
  const verdict = gates.verdicts.get(state.line.key);
  if (verdict?.isGreen && isTolerated(state, verdict)) {
    if (tightensTolerance(state, verdict)) gates.basesPassSince = now;
    if (modeOf(state).excusesGates) gates.excused = verdict.excused ?? [];
    const unchanged = [...(gates.knownFailures ?? [])].filter(([gate]) => verdict.skipped?.includes(gate));
    gates.knownFailures = new Map([
      ...unchanged,
      ...(verdict.failing ?? []).map(({ gate, tests }) => [gate, tests] as const),
    ]);
    for (const [gate, tests] of gates.knownFailures)
      if (!gates.firstKnownFailures.has(gate)) gates.firstKnownFailures.set(gate, tests);
  }
  if (!modeOf(state).excusesGates && gates.firstKnownFailures.size === 0) return;
  for (const [key, other] of gates.verdicts)
    if (other.isGreen && !isTolerated(state, other)) gates.verdicts.delete(key);
}

/** After a control on the green line's tip: a known failure that has come back by itself may fail again. */
export function restoreKnownFailures(state: MutableState, { failing = [] }: GreenResult): boolean {
  const { gates, line } = state;
  const verdict = gates.verdicts.get(line.key);
  const known = gates.knownFailures;
  const relapsed = failing.filter(({ gate, tests }) => !isSubset(tests, known?.get(gate) ?? []));
  if (!verdict?.isGreen || !known || relapsed.length === 0 || modeOf(state).excusesGates) return false;
  for (const { gate, tests } of relapsed)
    known.set(gate, [...new Set([...(known.get(gate) ?? []), ...tests])]);
  gates.verdicts.set(line.key, { ...verdict, failing: [...known].map(([gate, tests]) => ({ gate, tests })) });
  return true;
}

function isTolerated({ gates: { excused, knownFailures } }: State, verdict: GreenVerdict): boolean {
  if (excused && !isSubset(verdict.excused ?? [], excused)) return false;
  if (!knownFailures) return true;
  const redGates = [...(verdict.excused ?? []), ...(verdict.failing ?? []).map(({ gate }) => gate)];
  return redGates.every((gate) => {
    const [known, failing] = [knownFailures.get(gate), failingIn(verdict, gate)];
    return known ? failing !== undefined && isSubset(failing, known) : excused?.includes(gate);
  });
}

function failingIn({ failing }: GreenVerdict, gate: string): readonly string[] | undefined {
  return failing?.find((each) => each.gate === gate)?.tests;
}
