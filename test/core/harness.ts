import { concludeAttempt } from '../../src/core/attempts/conclude.js';
import type { Outcome } from '../../src/core/attempts/outcome.js';
import type { Attempt } from '../../src/core/attempts/state.js';
import { decide } from '../../src/core/decide.js';
import type { Event } from '../../src/core/events.js';
import { apply } from '../../src/core/fold.js';
import { concludeGate } from '../../src/core/gates/conclude.js';
import type { GateRun } from '../../src/core/gates/state.js';
import { type Item, newItem } from '../../src/core/plan/item.js';
import type { Policy } from '../../src/core/policy.js';
import { initialState } from '../../src/core/state.js';

const RULES: Policy = {
  workers: 8,
  batch: 8,
  gateWidth: 1,
  gatesDigest: 'gates',
  attended: false,
  fixBaseline: false,
  limits: {
    attempts: 1,
    runTimeMs: 3_600_000,
    followUps: 5,
    signalDeaths: 3,
    fleetSignalDeaths: 9,
    signalPeriodMs: 60_000,
    backoffMs: 1000,
  },
};

export const item = (id: string, fields: Partial<Item> = {}): Item => newItem({ id, title: id, ...fields });

/** The core, stepped by hand. A commit and its key are both the names of the items in it. */
export class Run {
  readonly state = initialState({
    type: 'run-started',
    at: 0,
    format: 1,
    run: 'run',
    target: 'main',
    plan: 'PLAN.md',
    base: 'base',
    key: 'base',
    targetCommit: 'base',
  });
  readonly events: Event[] = [];
  now = 0;

  constructor(
    items: Item[],
    policy: Partial<Policy> = {},
    baseline: 'green' | 'red' = 'green',
    plan = 'PLAN.md',
  ) {
    this.state.plan.path = plan;
    this.record(
      { type: 'plan-read', ids: items.map(({ id }) => id), changed: items },
      { type: 'supervisor-started', pid: 1, rules: { ...RULES, ...policy } },
    );
    while (this.gates[0]?.point.key === 'base') this.endGate(baseline);
  }

  get running(): string[] {
    return [...this.state.attempts.running.values()].map((attempt) => attempt.item);
  }

  get gates(): GateRun[] {
    return [...this.state.gates.running.values()];
  }

  /** Applies the events, then all that the core decides. Builds succeed at once. */
  record(...events: Event[]): void {
    for (const event of events) apply(this.state, { ...event, at: this.now });
    this.events.push(...events);
    const build = events.find((event) => event.type === 'build-started');
    const next = build ? [this.build(build.onto, build.entries)] : decide(this.state, this.now);
    if (next.length > 0) this.record(...next);
  }

  /** Ends the running attempts together. */
  endAttempts(outcome: Outcome = { kind: 'done' }): void {
    const conclude = (attempt: Attempt) =>
      concludeAttempt(this.state, attempt, { outcome, slotWaitMs: 0 }, this.now);
    this.record(...[...this.state.attempts.running.values()].flatMap(conclude));
  }

  endGate(verdict: 'green' | 'red', gate = this.gates[0]): void {
    const failure = { name: 'test', reason: 'test failed', inSetup: false };
    this.record(...concludeGate(this.state, gate.id, verdict === 'red' ? { verdict, failure } : { verdict }));
  }

  land(): void {
    const { move } = this.state.line;
    if (move?.kind === 'landing') this.record({ type: 'landed', landing: move.landing });
  }

  withStatus(status: string): string[] {
    return [...this.state.plan.items.values()]
      .filter((itemState) => itemState.status === status)
      .map(({ item }) => item.id);
  }

  private build(onto: string, entries: string[]): Event {
    let tip = onto;
    const built = entries.map((entry) => {
      tip += ` ${this.state.attempts.byId.get(Number(entry.replace('attempt-', '')))?.item ?? entry}`;
      return { entry, candidate: { commit: tip, key: tip } };
    });
    return { type: 'candidates-built', onto, built };
  }
}
