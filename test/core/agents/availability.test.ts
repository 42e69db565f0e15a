import { expect, test } from 'vitest';
import { concludeAttempt } from '../../../src/core/attempts/conclude.js';
import { progressLine } from '../../../src/report/describe.js';
import { item, Run } from '../harness.js';

const casting = { worker: 'main', named: { other: 'other' }, roles: {}, jurors: [] };
const LIMITED = { kind: 'unavailable', reason: 'Limited.', isUsageLimit: true } as const;
const BUSY = { kind: 'unavailable', reason: 'Busy.' } as const;

function limit(run: Run, agent: string, resetsAt?: number) {
  run.record({ type: 'agent-limited', agent, resetsAt });
  run.endAttempts(LIMITED);
}

function runningAt(run: Run, now: number) {
  run.now = now;
  run.record();
  return run.running;
}

test('a usage limit pauses its agent alone, until the reset, and charges nothing', () => {
  const run = new Run([item('a'), item('b', { agent: 'other' })], { casting });
  limit(run, 'main', 60_000);
  expect(runningAt(run, 59_999)).toEqual(['b']);
  expect(runningAt(run, 60_000)).toEqual(['b', 'a']);
  expect(run.state.attempts.counted).toBe(2);
});

test('with no reset time it is a quarter of an hour, and one that has passed backs off', () => {
  const run = new Run([item('a')], { casting });
  for (const [resetsAt, until] of [
    [undefined, 900_000],
    [1, 902_000],
    [1, 906_000],
  ]) {
    limit(run, 'main', resetsAt);
    expect([runningAt(run, until - 1), runningAt(run, until)]).toEqual([[], ['a']]);
  }
});

test('the fallback takes over until it is limited too, and runTime ends the wait', () => {
  const run = new Run([item('a')], {
    casting: { ...casting, fallback: { name: 'spare', isWorkerOnly: true } },
  });
  limit(run, 'main', 9e9);
  expect(run.running).toEqual(['a']);
  limit(run, 'spare', 9e9);
  for (let now = 10_000; now <= 3_600_000; now += 10_000) {
    run.now = now;
    run.record({ type: 'heartbeat' });
  }
  expect([run.running, run.state.run.ended?.state]).toEqual([[], 'budget-limited']);
});

test('nothing starts that could not be reviewed, and resume tries at once', () => {
  const fallback = { name: 'script', isWorkerOnly: true };
  const run = new Run([item('a')], { casting: { ...casting, jurors: ['main', 'small'], fallback } });
  limit(run, 'small', 60_000);
  expect(run.running).toEqual([]);
  run.record({ type: 'run-resumed' });
  expect(run.running).toEqual(['a']);
});

test('an outage backs off with its jitter and halves the workers, which come back one by one', () => {
  const run = new Run([...'abcdefghijklmnopqrst'].map((id) => item(id)));
  run.now = 1;
  run.endAttempts({ ...BUSY, jitter: 1 });
  expect([runningAt(run, 1500).length, runningAt(run, 1501).length]).toEqual([0, 4]);
  run.now += 1;
  run.endAttempts(BUSY);
  expect([runningAt(run, 3501).length, runningAt(run, 3502).length]).toEqual([0, 2]);
  const widths = Array.from({ length: 7 }, () => {
    const [attempt] = run.state.attempts.running.values();
    run.record(...concludeAttempt(run.state, attempt, { outcome: { kind: 'done' }, slotWaitMs: 0 }, run.now));
    return run.running.length;
  });
  expect(widths).toEqual([3, 4, 5, 6, 7, 8, 8]);
});

test('plain progress counts down, more often near the end', () => {
  const run = new Run([item('a')], { casting });
  limit(run, 'main', 1_800_000);
  const beats = Array.from(
    { length: 200 },
    (_, beat) => ({ type: 'heartbeat', at: (beat + 1) * 10_000 }) as const,
  );
  const left = beats.flatMap((beat) => progressLine(beat, run.state)?.split('for another ')[1] ?? []);
  expect(left.join(' ')).toMatch(/^20:00 10:00 9:00 .* 1:00 0:50 0:40 0:30 0:20 0:10$/);
});
