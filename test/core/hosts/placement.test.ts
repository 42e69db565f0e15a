import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concludeGate } from '../../../src/core/gates/conclude.js';
import { nameOfWorker } from '../../../src/core/hosts/placement.js';
import { addUsage, NO_USAGE } from '../../../src/core/run/usage.js';
import { acceptedEvents, unbilledUsageEvents } from '../../../src/remote/fleet/replay.js';
import { item, Run } from '../harness.js';

const joined = (host, workers, gateWidth = 1) =>
  ({ type: 'host-joined', host, call: host, workers, gateWidth, isMetered: false }) as const;
const items = (count) => Array.from({ length: count }, (_, index) => item(`i${index}`));
const places = (run) => [...run.state.attempts.running.values()].map(nameOfWorker);

test('attempts spread over the machines by their share of busy workers', () => {
  const run = new Run(items(4), { workers: 0 });
  expect(run.running).toEqual([]);
  expect(run.state.run.ended).toBeUndefined();
  run.record(joined('big', 6), joined('small', 2));
  expect(places(run)).toEqual(['worker 1 on big', 'worker 1 on small', 'worker 2 on big', 'worker 3 on big']);
});

test('a host that has left gets nothing new, and one that is back keeps its busy workers', () => {
  const run = new Run(items(9), { workers: 1 });
  run.record(joined('box', 2), { type: 'host-left', host: 'box', reason: 'it rests' });
  expect(places(run)).toEqual(['worker 1']);
  run.record(joined('box', 2));
  run.record({ type: 'host-left', host: 'box', reason: 'it rests' }, joined('box', 3));
  expect(places(run)).toEqual(['worker 1', 'worker 1 on box', 'worker 2 on box', 'worker 3 on box']);
});

test("a host's red refuses nothing until this machine has seen it too", () => {
  const run = new Run(items(1), { workers: 0 });
  run.record(joined('box', 1));
  run.endAttempts();
  expect(run.gates).toMatchObject([{ purpose: 'batch', host: 'box' }]);
  run.endGate('red');
  for (const purpose of ['control', 'suspect']) {
    expect(run.gates).toMatchObject([{ purpose, host: undefined }]);
    run.endGate('green');
  }
  run.land();
  expect(run.withStatus('landed')).toEqual(['i0']);
});

test('a gate run that was lost with its host starts again elsewhere', () => {
  const run = new Run(items(1));
  run.record(joined('box', 0));
  run.endAttempts();
  const [lost] = run.gates;
  run.record(
    { type: 'host-left', host: 'box', reason: 'gone' },
    ...concludeGate(run.state, lost.id, { verdict: 'cancelled' }),
  );
  expect([lost.host, ...run.gates.map(({ host, point }) => [host, point])]).toEqual([
    'box',
    [undefined, lost.point],
  ]);
});

test("this machine's usage limit holds up no host", () => {
  const casting = { worker: 'claude', named: {}, roles: {}, jurors: [] };
  const run = new Run(items(3), { workers: 2, casting });
  run.record({ type: 'agent-limited', agent: 'claude', resetsAt: 60_000 });
  run.endAttempts({ kind: 'unavailable', reason: 'limit', isUsageLimit: true });
  run.record(joined('box', 1));
  expect(places(run)).toEqual(['worker 1 on box']);
});

test('the fix for a red line runs here, even with no workers here', () => {
  const run = new Run(items(1), { workers: 0, fixBaseline: true }, 'red');
  run.record(joined('box', 4));
  expect(places(run)).toEqual(['worker 1']);
});

test('a host can tell only of its own attempt, and cannot end or start one', () => {
  const events = [
    { type: 'agent-started', attempt: 9, worktree: '/its/own/path' },
    { type: 'attempt-ended', attempt: 7, item: 'a', outcome: { kind: 'done' }, slotWaitMs: 0 },
    { type: 'work-saved', attempt: 9, summary: '' },
  ];
  expect(acceptedEvents({ id: 7, host: 'box' }, events)).toEqual([
    { type: 'agent-started', attempt: 7 },
    { type: 'work-saved', attempt: 7, summary: '' },
  ]);
});

test('usage is billed once, whichever heartbeats are missed or repeated', () => {
  const spending = fc.array(fc.record({ tokens: fc.nat(1000), cents: fc.nat(100), heard: fc.nat(2) }));
  const property = fc.property(spending, spending, (worker, reviewer) => {
    const attempt = { id: 1, usage: NO_USAGE };
    const reported = {};
    const hear = () => {
      for (const { usage } of unbilledUsageEvents(attempt, reported))
        attempt.usage = addUsage(attempt.usage, usage);
    };
    for (const [role, steps] of Object.entries({ worker, reviewer })) {
      for (const { tokens, cents, heard } of steps) {
        reported[role] = addUsage(reported[role] ?? NO_USAGE, {
          ...NO_USAGE,
          inputTokens: tokens,
          costUsd: cents / 100,
        });
        for (let time = 0; time < heard; time++) hear();
      }
    }
    hear();
    const total = Object.values(reported).reduce(addUsage, NO_USAGE);
    expect(attempt.usage.inputTokens).toBe(total.inputTokens);
    expect(attempt.usage.costUsd ?? 0).toBeCloseTo(total.costUsd ?? 0);
    expect(unbilledUsageEvents(attempt, reported)).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});
