import { expect, test } from 'vitest';
import { apply } from '../../../src/core/fold.js';
import { nextStep } from '../../../src/core/run/next-step.js';
import { item, Run } from '../harness.js';

const HOUR_MS = 3_600_000;
const NOON = 12 * HOUR_MS;
const casting = { worker: 'main', named: {}, roles: {}, jurors: [] };
const LIMITED = { kind: 'unavailable', reason: 'Limited.', isUsageLimit: true } as const;

/** Steps as the supervisor does, while the machine's clock runs on from `from`. Returns how long `type` took to come. */
function timeUntil({ state }: Run, type: string, from: number) {
  for (let at = from; at < from + 3 * HOUR_MS; at += 1000) {
    for (;;) {
      const step = nextStep(state, at, { isIdle: true, finalSyncAt: undefined });
      if (step.kind !== 'record') break;
      if (step.events.some((event) => event.type === type)) return at - from;
      for (const event of step.events) apply(state, { ...event, at });
    }
  }
}

function runAtNoon() {
  const run = new Run([item('a')], { casting });
  run.now = NOON;
  return run;
}

test.each([0, HOUR_MS, 5000])(
  'with the clock set back by %i ms, waits and limits last as long as ever',
  (backMs) => {
    const backingOff = runAtNoon();
    backingOff.endAttempts({ kind: 'unavailable', reason: 'Busy.' });
    expect(timeUntil(backingOff, 'attempt-started', NOON - backMs)).toBe(1000);

    const limited = runAtNoon();
    limited.record({ type: 'agent-limited', agent: 'main', resetsAt: NOON + 60_000 });
    limited.endAttempts(LIMITED);
    expect(timeUntil(limited, 'attempt-started', NOON - backMs)).toBe(60_000);

    const working = runAtNoon();
    working.record({ type: 'heartbeat' });
    expect(timeUntil(working, 'heartbeat', NOON - backMs + 1)).toBe(backMs > 0 ? 0 : 10_000);
    expect(timeUntil(working, 'run-ending', NOON - backMs)).toBe(HOUR_MS);
  },
);

test('a reset time that is named after the change is read on the new clock', () => {
  const run = runAtNoon();
  run.record({ type: 'heartbeat' });
  run.now = NOON - HOUR_MS;
  run.record({ type: 'agent-limited', agent: 'main', resetsAt: run.now + 60_000 });
  run.endAttempts(LIMITED);
  expect(timeUntil(run, 'attempt-started', run.now)).toBe(60_000);
});
