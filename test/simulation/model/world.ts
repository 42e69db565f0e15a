import type { Recorded } from '../../../src/core/events.js';
import type { Item } from '../../../src/core/plan/item.js';
import type { Policy } from '../../../src/core/policy.js';
import { Random } from './random.js';
import { Repository } from './repository.js';
import { type Fault, randomFaults, randomPlan, randomPolicy } from './scenario.js';

type Branch = 'green' | 'target' | 'remote';

/** What the checkers see: the journal's events, and what really happened whether or not it was recorded. */
export type Fact =
  | Recorded
  | { type: 'fleet-moves'; branch: Branch; from: string; to: string }
  | { type: 'fleet-ticks'; item: string }
  | { type: 'gate-passes'; commit: string };

/** All that outlives a supervisor. */
export class World {
  readonly random: Random;
  readonly repository = new Repository();
  readonly faults: Set<Fault>;
  /** One array for each write. */
  readonly journal: Recorded[][] = [];
  readonly checkers: ((fact: Fact) => void)[] = [];
  /** The user's plan file. */
  plan: Item[];
  /** The settings file. */
  policy: Policy;
  now = 0;
  areFaultsOver = false;

  constructor(seed: number) {
    this.random = new Random(seed);
    this.faults = randomFaults(this.random);
    this.plan = randomPlan(this.random);
    this.policy = randomPolicy(this.random, this.faults);
  }

  injects(fault: Fault, probability: number): boolean {
    return !this.areFaultsOver && this.faults.has(fault) && this.random.chance(probability);
  }

  notifyCheckers(fact: Fact): void {
    for (const observe of this.checkers) observe(fact);
  }

  move(branch: Branch, to: string): void {
    this.notifyCheckers({ type: 'fleet-moves', branch, from: this.repository[branch], to });
    this.repository[branch] = to;
    if (branch === 'remote') this.repository.remoteReflog.add(to);
  }

  editItem(id: string, fields: Partial<Item>): void {
    this.plan = this.plan.map((item) => (item.id === id ? { ...item, ...fields } : item));
  }
}
