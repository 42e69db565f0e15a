import { suspicionFor } from '../blame/queries.js';
import type { Event } from '../events.js';
import { noticeFlakes } from '../flaky/rules.js';
import type { State } from '../state.js';
import type { GateResult, NarrowResult } from './events.js';
import { isControl, testNames } from './events.js';
import { explainDisagreement, reusedFor } from './fresh-check.js';
import { redVerdict } from './queries.js';

/** The end of a gate run, noting what passed where it had failed before. */
export function concludeGate(state: State, gate: number, result: GateResult): Event[] {
  const run = state.gates.running.get(gate);
  const events: Event[] = [{ type: 'gate-ended', gate, result }];
  if (!run || run.purpose === 'goal' || result.verdict === 'cancelled') return events;
  const next = result.verdict === 'red' ? result.failure : undefined;
  const before = isControl(run.purpose) ? state.outage.failedControl : redVerdict(state, run.point);
  if (before && !state.outage.current)
    events.push(...noticeFlakes(before.failure, { commit: run.point.commit, failures: before.reds, next }));
  if (run.purpose === 'fresh' && next)
    events.push({
      type: 'notice',
      level: 'warning',
      text: explainDisagreement(next, reusedFor(state, run.point)),
    });
  return events;
}

/** The end of a narrow run, noting the tests that pass on a suspect's work after failing there. */
export function concludeNarrowRun(state: State, gate: number, result: NarrowResult | undefined): Event[] {
  const run = state.gates.running.get(gate);
  const events: Event[] = [{ type: 'narrow-run-ended', gate, result }];
  const suspicion = run && suspicionFor(state, run);
  if (!run || !result || !suspicion?.reds || run.point.key !== suspicion.point.key) return events;
  const { failure, reds: failures } = suspicion;
  const tests = testNames(failure)?.filter((test) => result.passed.includes(test));
  if (tests?.length)
    events.push({ type: 'gate-flaky', name: failure.name, commit: run.point.commit, tests, failures });
  return events;
}
