import type { Event } from '../events.js';
import type { State } from '../state.js';
import type { GateResult } from './events.js';
import { explainDisagreement, reusedFor } from './fresh-check.js';

/** The end of a gate run, noting a gate that passes where it failed before, or fails where it passed. */
export function concludeGate(state: State, gate: number, result: GateResult): Event[] {
  const run = state.gates.running.get(gate);
  const before = run && run.purpose !== 'goal' ? state.gates.verdicts.get(run.point.key) : undefined;
  const events: Event[] = [{ type: 'gate-ended', gate, result }];
  if (run && result.verdict === 'green' && before?.isGreen === false) {
    events.push({ type: 'gate-flaky', name: before.failure.name, commit: run.point.commit });
  }
  if (run?.purpose === 'fresh' && result.verdict === 'red') {
    const text = explainDisagreement(result.failure, reusedFor(state, run.point));
    events.push({ type: 'notice', level: 'warning', text });
  }
  return events;
}
