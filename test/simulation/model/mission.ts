import { underMission } from '../../../src/config/mission.js';
import type { Settings } from '../../../src/config/settings.js';
import type { Piece } from '../../../src/core/gauntlet/spec.js';
import type { Mission } from '../../../src/core/mission/events.js';
import type { Policy } from '../../../src/core/policy.js';
import type { Random } from './random.js';
import { type Fault, FILES } from './scenario.js';

export type Mode = 'plan' | Mission['kind'];

/** Plans have the most rules, so they get the most seeds. */
const MODES: Mode[] = ['plan', 'plan', 'plan', 'goal', 'loop', 'gauntlet'];

/** The faults that give each kind of mission its own troubles. */
const MISSION_FAULTS: Record<Mission['kind'], Fault[]> = {
  goal: ['bad-work', 'red-goal', 'commits'],
  loop: ['bad-work', 'outcomes', 'false-promises'],
  gauntlet: ['captures', 'critics', 'bars'],
};

export function modeOfSeed(seed: number): Mode {
  return MODES[seed % MODES.length];
}

/** Undefined for a run that works from a plan. */
export function randomMission(random: Random, mode: Mode): Mission | undefined {
  switch (mode) {
    case 'plan':
      return undefined;
    case 'goal':
      return { kind: 'goal', text: 'Finish it', until: random.chance(0.7) ? 'goal' : undefined, protect: [] };
    case 'loop':
      return {
        kind: 'loop',
        prompt: '/PROMPT.md',
        promise: 'COMPLETE',
        patience: random.between(1, 4),
        everyMs: random.pick([undefined, 3000]),
      };
    case 'gauntlet':
      return {
        kind: 'gauntlet',
        file: 'gauntlet.yaml',
        pieces: Array.from({ length: random.between(1, 3) }, (_, index) => randomPiece(random, `p${index}`)),
        rounds: random.between(2, 3),
        confirm: ['x', 'y', 'z'].slice(0, random.between(0, 3)),
        protect: [],
      };
  }
}

/** A run that has no faults gets none. */
export function addMissionFaults(random: Random, { kind }: Mission, faults: Set<Fault>): void {
  for (const fault of ['plan-edits', 'skips'] as const) faults.delete(fault);
  if (faults.size > 0) for (const fault of random.some(MISSION_FAULTS[kind], 0.4)) faults.add(fault);
}

/** Passes the policy through the production rule for what a mission changes in the settings. */
export function policyUnder(mission: Mission, policy: Policy): Policy {
  const before = {
    ...policy,
    goal: policy.until && { until: policy.until },
    roles: { scheduler: policy.hasScheduler, resolver: policy.hasResolver },
    protect: [],
  };
  const { workers, goal, roles, limits, drift } = underMission(before as unknown as Settings, mission);
  return {
    ...policy,
    workers,
    until: goal?.until,
    hasScheduler: Boolean(roles.scheduler),
    drift,
    limits: limits as unknown as Policy['limits'],
  };
}

function randomPiece(random: Random, id: string): Piece {
  return {
    id,
    goal: `Make ${id} good`,
    bar: { shows: 'the real thing', capture: 'capture the bar' },
    capture: 'capture ours',
    questions: Array.from({ length: random.between(1, 5) }, (_, index) => `Question ${index + 1}?`),
    measure: random.pick([undefined, 'measure']),
    metrics: { startMs: { max: 100 } },
    touches: random.some(FILES, 0.1),
  };
}
