import type { Recorded } from '../../../src/core/events.js';
import type { Mission } from '../../../src/core/mission/events.js';
import type { Item } from '../../../src/core/plan/item.js';
import type { Policy } from '../../../src/core/policy.js';
import { type AgentOutage, randomAgentOutage } from './agents.js';
import { addMissionFaults, type Mode, modeOfSeed, policyUnder, randomMission } from './mission.js';
import { Random } from './random.js';
import { Repository } from './repository.js';
import { type Fault, randomFaults, randomPlan, randomPolicy } from './scenario.js';

type Branch = 'green' | 'target' | 'remote';

/** What the checkers see: the journal's events, and what really happened whether or not it was recorded. */
export type Fact =
  | Recorded
  | { type: 'fleet-moves'; branch: Branch; from: string; to: string }
  | { type: 'fleet-ticks'; item: string }
  | { type: 'gate-passes'; commit: string }
  | { type: 'agent-promises' }
  | { type: 'agent-launches'; agent: string; role: string; attempt?: number; isDown: boolean }
  | { type: 'work-awaits-review'; item: string }
  | { type: 'metrics-hold'; trial: number }
  | { type: 'ours-captured'; trial: number; hash: string }
  | { type: 'critic-answers'; trial: number; stage: string; ours: string; answers: string[] };

/** All that outlives a supervisor. */
export class World {
  readonly random: Random;
  readonly repository = new Repository();
  readonly faults: Set<Fault>;
  /** One array for each write. */
  readonly journal: Recorded[][] = [];
  readonly checkers: ((fact: Fact) => void)[] = [];
  readonly mission: Mission | undefined;
  /** The size of a gauntlet's jury. */
  readonly critics: number;
  /** The hash of each piece's stored bar. */
  readonly storedBars = new Map<string, string>();
  /** How many improvements each piece needs before a fair critic prefers it. */
  readonly improvementsToWin = new Map<string, number>();
  /** What the test gate's output tells. */
  readonly output: 'unreadable' | 'named' | 'narrowable';
  /** How tests behave when they are run by themselves. */
  readonly narrowRuns: 'true' | 'true-or-absent' | 'pass' | 'fail' | 'match-nothing';
  readonly agentOutage: AgentOutage | undefined;
  private readonly outage: { from: number; to: number };
  /** The user's plan file. */
  plan: Item[];
  /** The settings file. */
  policy: Policy;
  now = 0;
  areFaultsOver = false;

  constructor(
    seed: number,
    readonly mode: Mode = modeOfSeed(seed),
  ) {
    this.random = new Random(seed);
    this.faults = randomFaults(this.random);
    const mission = randomMission(this.random, mode);
    this.mission = mission;
    if (mission) addMissionFaults(this.random, mission, this.faults);
    this.plan = mission ? [] : randomPlan(this.random);
    const policy = randomPolicy(this.random, this.faults);
    this.policy = mission ? policyUnder(mission, policy) : policy;
    this.output = this.random.pick(['unreadable', 'named', 'narrowable', 'narrowable'] as const);
    this.narrowRuns = this.faults.has('misleading-hints')
      ? this.random.pick(['true', 'pass', 'fail', 'match-nothing'] as const)
      : this.random.pick(['true', 'true', 'true-or-absent'] as const);
    const from = this.random.between(1500, 12_000);
    this.outage = { from, to: from + this.random.between(500, 12_000) };
    if (mission || this.output === 'unreadable') this.faults.delete('old-failures');
    if (this.faults.has('old-failures')) this.faults.delete('red-baseline');
    this.policy = { ...this.policy, hasKnownFailures: this.faults.has('old-failures') };
    this.agentOutage = this.faults.has('agent-outage') ? randomAgentOutage(this.random) : undefined;
    if (this.agentOutage) this.policy = { ...this.policy, casting: this.agentOutage.casting };
    this.critics = mission?.kind === 'gauntlet' ? this.random.pick([1, 1, 2, 3]) : 0;
    for (const { id } of mission?.kind === 'gauntlet' ? mission.pieces : [])
      this.improvementsToWin.set(id, this.random.pick([0, 1, 1, 1, 1, 2, 2, 2]));
  }

  injects(fault: Fault, probability: number): boolean {
    return !this.areFaultsOver && this.faults.has(fault) && this.random.chance(probability);
  }

  isDatabaseDown(at: number): boolean {
    return (
      this.faults.has('database-outage') &&
      !this.areFaultsOver &&
      at >= this.outage.from &&
      at < this.outage.to
    );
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
