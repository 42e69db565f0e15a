import { SIGNALS } from '../../../src/core/drift/events.js';
import { type Item, newItem } from '../../../src/core/plan/item.js';
import type { Policy } from '../../../src/core/policy.js';
import type { Random } from './random.js';

export const FAULTS = [
  'outcomes',
  'follow-ups',
  'bad-work',
  'clashes',
  'conflicts',
  'flaky-gates',
  'flaky-tests',
  'database-outage',
  'misleading-hints',
  'old-failures',
  'red-baseline',
  'commits',
  'dirty-checkout',
  'rewrites',
  'plan-edits',
  'commands',
  'budgets',
  'crashes',
  'skips',
  'bad-answers',
  'off-course',
  'regressions',
  'red-goal',
  'specs',
  'resets',
  'outages',
  'pushes',
  'remote-rewrites',
  'hosts',
  'false-promises',
  'captures',
  'critics',
  'bars',
  'agent-outage',
  'steering',
  'hold',
] as const;
export type Fault = (typeof FAULTS)[number];

export const LOCK_FILE = 'lock';
export const FILES = ['a', 'b', LOCK_FILE];

/** Far more than any simulated plan needs, so a run that reaches it has stalled or is waiting for the user. */
export const AMPLE_TIME_MS = 600_000;

/** Faults that together lead down a long path, which chance alone would seldom take. */
const FAULT_COMBINATIONS: Fault[][] = [
  ['conflicts', 'outcomes'],
  ['conflicts', 'resets'],
  ['outcomes', 'bad-work'],
  ['regressions'],
  ['agent-outage'],
  ['agent-outage', 'crashes'],
  ['bad-work', 'clashes', 'misleading-hints'],
  ['database-outage', 'misleading-hints'],
  ['flaky-tests', 'bad-work'],
  ['hosts', 'bad-work'],
  ['pushes', 'outages', 'remote-rewrites'],
  ['off-course', 'plan-edits'],
  ['steering', 'hold', 'conflicts'],
  ['steering', 'bad-work', 'outcomes'],
];

/** Each run has only some kinds of fault: with all at once, the loud ones would hide the subtle ones. */
export function randomFaults(random: Random): Set<Fault> {
  if (random.chance(0.4)) return new Set([...random.pick(FAULT_COMBINATIONS), ...random.some(FAULTS, 0.15)]);
  return new Set(random.some(FAULTS, random.pick([0, 0.2, 0.2, 0.4, 0.4, 0.4, 0.7, 0.7])));
}

export function randomPlan(random: Random): Item[] {
  const plan: Item[] = [];
  const [declaresOrder, hasStages] = [random.chance(0.6), random.chance(0.4)];
  let stage = 1;
  for (let left = random.between(1, 10); left > 0; left--) {
    if (random.chance(0.4)) stage += 1;
    const item = randomItem(random, `item-${left}`, declaresOrder ? plan : []);
    plan.splice(random.between(0, plan.length), 0, hasStages ? { ...item, stage } : item);
  }
  return plan;
}

export function randomItem(random: Random, id: string, plan: Item[]): Item {
  const after = random.some(plan, 0.15).map((item) => item.id);
  return newItem({ id, title: id, after, touches: random.some(FILES, 0.1), done: random.chance(0.05) });
}

export function randomPolicy(random: Random, faults: Set<Fault>): Policy {
  const budget = (least: number, most: number) =>
    faults.has('budgets') && random.chance(0.4) ? random.between(least, most) : undefined;
  const threshold = () => (random.chance(0.6) ? random.between(2, 4) : undefined);
  return {
    workers: faults.has('hosts') ? random.between(0, 2) : random.between(1, 6),
    remote: faults.has('hosts') ? { address: 'server', repo: 'origin' } : undefined,
    batch: random.pick([1, 2, 4, 8]),
    gateWidth: random.between(1, 3),
    gatesDigest: 'gates',
    attended: random.chance(0.3),
    holdsWork: faults.has('hold'),
    fixBaseline: random.chance(0.5),
    until: faults.has('red-goal') || random.chance(0.2) ? 'goal' : undefined,
    hasResolver: random.chance(0.6),
    conflicts: random.chance(0.2) ? 'person' : 'agent',
    hasScheduler: random.chance(0.7),
    regression: random.chance(faults.has('regressions') ? 0.8 : 0.1)
      ? { run: 'slow', every: random.between(1, 4) }
      : undefined,
    push: random.chance(faults.has('pushes') ? 0.9 : 0.2)
      ? {
          remote: 'origin',
          everyMs: 15_000,
          pr: random.chance(0.3) ? { base: 'base', fork: 'c0' } : undefined,
        }
      : undefined,
    drift: {
      sameFailure: threshold(),
      stalled: threshold(),
      parked: threshold(),
      followUps: threshold(),
      review: faults.has('off-course') ? random.between(1, 3) : undefined,
      goal: true,
      specs: true,
      undo: true,
      ask: faults.size > 0 ? random.some(SIGNALS, random.pick([0, 0, 0.6])) : [],
    },
    limits: {
      attempts: random.between(1, 4),
      runTimeMs: budget(1000, 20_000) ?? AMPLE_TIME_MS,
      runAttempts: budget(1, 12),
      tokens: budget(100, 1200),
      costUsd: budget(1, 12),
      replans: random.between(0, 5),
      // A simulated check says nothing of its progress, so even a sound run could reach this limit.
      sameRounds: random.pick([faults.size > 0 ? 2 : undefined, undefined]),
      followUps: random.between(0, 4),
      signalDeaths: 2,
      fleetSignalDeaths: 3,
      signalPeriodMs: 60_000,
      backoffMs: 500,
      outageMs: random.pick([3000, AMPLE_TIME_MS]),
    },
  };
}
