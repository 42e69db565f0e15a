import { expect, test } from 'vitest';
import {
  exceededLimit,
  exceededOutputLimit,
  type JobLimits,
  NEW_TRACKER,
  observe,
} from '../../src/process/limit-checks.js';

const LIMITS = {
  startupMs: 10_000,
  silenceMs: 60_000,
  timeMs: 600_000,
  outputBytes: 2 ** 20,
  memoryBytes: 2 ** 30,
  processes: 10,
};
const IDLE = {
  elapsedMs: 1000,
  cpuMs: 0,
  printed: false,
  progressed: false,
  awaitsSlot: false,
  holdsSlot: false,
  memoryBytes: 0,
  processes: 1,
};

/** The first verdict, and after how many samples, given what differs from idle at each. */
function judge(at, limits: JobLimits = LIMITS) {
  let watch = NEW_TRACKER;
  for (let count = 1; count <= 2000; count++) {
    watch = observe(watch, { ...IDLE, ...at(count) }, limits);
    const stop = exceededLimit(watch, limits);
    if (stop) return [count, stop.kind, stop.reason];
  }
}

test.each([
  [
    'never prints, however busy',
    () => ({ cpuMs: 1000 }),
    [10, 'startup', 'printed nothing in its first 10s'],
  ],
  ['falls silent', (n) => ({ printed: n <= 5 }), [65, 'silence', 'printed nothing for 1m']],
  [
    'only runs its timers',
    (n) => ({ printed: n === 1, cpuMs: 20 }),
    [61, 'silence', 'printed nothing for 1m'],
  ],
  ['compiles in silence', (n) => ({ printed: n === 1, cpuMs: 100 }), [600, 'time', 'ran for more than 10m']],
  [
    'waits for a slot',
    (n) => ({ awaitsSlot: n <= 700, printed: n > 700 }),
    [1300, 'time', 'ran for more than 10m'],
  ],
  [
    'waits for one slot while it holds another',
    (n) => ({ printed: n === 1, awaitsSlot: true, holdsSlot: true }),
    [600, 'time', 'ran for more than 10m'],
  ],
  [
    'sleeps with the laptop',
    (n) => ({ printed: n === 1, elapsedMs: n === 2 ? 3e7 : 1000 }),
    [60, 'silence', 'printed nothing for 1m'],
  ],
  [
    'grows',
    (n) => ({ memoryBytes: n * 2 ** 29 }),
    [3, 'memory', 'used 1.5 GiB of memory, over the limit of 1 GiB'],
  ],
  [
    'forks',
    (n) => ({ processes: n * 5 }),
    [3, 'processes', 'ran 15 processes at once, over the limit of 10'],
  ],
])('a job that %s', (_, at, expected) => {
  expect(judge(at)).toEqual(expected);
});

test.each([
  ['spins from the start', 0, 100, 'seemed hung'],
  ['spins after some progress', 200, 230, 'seemed hung'],
  ['makes progress to the end', 2000, 600, 'ran for more than 10m'],
])('a check that %s', (_, progressUntil, endsAt, reason) => {
  const limits = { ...LIMITS, hang: { afterMs: 100_000, stalledMs: 30_000 } };
  expect(judge((n) => ({ printed: true, cpuMs: 1000, progressed: n <= progressUntil }), limits)).toEqual([
    endsAt,
    'time',
    expect.stringContaining(reason),
  ]);
});

test('output may reach its limit, but not pass it', () => {
  expect(exceededOutputLimit(2 ** 20, LIMITS)).toBeUndefined();
  expect(exceededOutputLimit(2 ** 20 + 1, LIMITS)).toEqual({
    kind: 'output',
    reason: 'printed more than 1 MiB',
  });
});
