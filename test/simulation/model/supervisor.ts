import assert from 'node:assert/strict';
import { type Event, type EventOf, eventSchema, type Recorded } from '../../../src/core/events.js';
import { apply, fold } from '../../../src/core/fold.js';
import { nextStep } from '../../../src/core/run/next-step.js';
import type { State } from '../../../src/core/state.js';
import { recoverAttempt, runAttempt } from './attempts.js';
import { join, land, look, readPlan, reconcile } from './line.js';
import { build, listSuspects, runGate } from './queue.js';
import { joinRemote, sync, updatePullRequest } from './remote.js';
import { runConsult } from './scheduler.js';
import type { World } from './world.js';

/** Work in flight. It yields how many milliseconds its next step takes, and a crash may fall at any yield. */
export type Task = Generator<number, void>;

export class Crash extends Error {}

const MAX_STEPS = 100;

/** What the engine does for each action. A new action needs one more line here. */
const PERFORMERS: { [Type in Event['type']]?: (it: Supervisor, event: EventOf<Type>) => void } = {
  'attempt-started': (it, { attempt }) => it.start(`attempt ${attempt}`, runAttempt(it, attempt)),
  'attempt-cancelled': (it, { attempt }) => it.cancel(`attempt ${attempt}`),
  'build-started': (it, { entries }) => it.start('build', build(it, entries)),
  'gate-started': (it, { gate }) => it.start(`gate ${gate}`, runGate(it, gate)),
  'gate-cancelled': (it, { gate }) => it.cancel(`gate ${gate}`),
  'search-started': (it, search) => it.start('search', listSuspects(it, search)),
  'consult-started': (it, { consult }) => it.start('consult', runConsult(it, consult)),
  'consult-cancelled': (it) => it.cancel('consult'),
  'landing-started': (it, { landing }) => it.lane.push(land(it, landing)),
  'join-started': (it, { commit }) => it.lane.push(join(it, commit)),
  'sync-started': (it, { push }) => it.start('sync', sync(it, push)),
  'remote-join-started': (it, { commit }) => it.lane.push(joinRemote(it, commit)),
  'pr-update-started': (it) => it.start('pull request', updatePullRequest(it)),
};

/** One life of the engine, around the production core. */
export class Supervisor {
  readonly state: State;
  readonly tasks = new Map<string, { task: Task; dueAt: number }>();
  readonly aborted = new Set<string>();
  /** The line keeper's moves, which run one at a time. */
  readonly lane: Task[] = [];
  owesWriteBack = true;
  private finalSyncAt: string | undefined;

  constructor(
    readonly world: World,
    lastState: State | undefined,
  ) {
    const lines: Recorded[] = JSON.parse(JSON.stringify(world.journal.flat()));
    this.state = fold(lines.map((line) => ({ ...eventSchema.parse(line), at: line.at }))) as State;
    if (lastState)
      assert.equal(portrait(this.state), portrait(lastState), 'the refold is not the live state');
  }

  open(): void {
    readPlan(this);
    reconcile(this);
    this.record({ type: 'supervisor-started', pid: 1, rules: this.world.policy });
    for (const _ of look(this));
    for (const id of this.state.attempts.running.keys())
      this.start(`attempt ${id}`, recoverAttempt(this, id));
  }

  record(...events: Event[]): void {
    if (events.length === 0) return;
    const { world } = this;
    if (world.strikes('crashes', 0.01)) throw new Crash();
    const recorded = events.map((event): Recorded => ({ ...event, at: world.now }));
    world.journal.push(recorded);
    for (const event of recorded) {
      apply(this.state, event);
      world.announce(event);
      PERFORMERS[event.type]?.(this, event as never);
    }
  }

  start(name: string, task: Task): void {
    assert(!this.tasks.has(name), `${name} was started twice`);
    this.aborted.delete(name);
    this.tasks.set(name, { task, dueAt: this.world.now });
  }

  cancel(name: string): void {
    const running = this.tasks.get(name);
    if (!running) return;
    this.aborted.add(name);
    running.dueAt = Math.min(running.dueAt, this.world.now + this.world.dice.between(0, 300));
  }

  /** Runs all that is due, then decides. */
  turn(): void {
    const { world, tasks, lane } = this;
    for (const [name, running] of tasks) {
      if (running.dueAt > world.now) continue;
      const step = running.task.next();
      if (!step.done) running.dueAt = world.now + step.value;
      else tasks.delete(name);
      if (step.done && name === 'lane') lane.shift();
    }
    this.step();
    if (lane[0] && !tasks.has('lane')) this.start('lane', lane[0]);
  }

  look(): void {
    if (this.lane.length === 0 && !this.state.run.ended) this.lane.push(look(this));
  }

  private step(): void {
    for (let count = 0; count < MAX_STEPS; count++) {
      const step = nextStep(this.state, this.world.now, {
        isIdle: this.lane.length === 0,
        finalSyncAt: this.finalSyncAt,
      });
      if (step.kind === 'wait') return;
      if (step.kind === 'final-sync') this.finalSyncAt = this.state.line.commit;
      if (step.kind === 'record') this.record(...step.events);
      else this.look();
    }
    assert.fail('decide reaches no fixed point');
  }
}

/** Equal for equal states, whatever the order of their fields, and whether a field is undefined or absent. */
function portrait(state: State): string {
  return JSON.stringify(state, (_, value) => {
    if (value instanceof Map || value instanceof Set) return [...value];
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const sorted: Record<string, unknown> = {};
    for (const key of Object.keys(value).sort()) sorted[key] = value[key];
    return sorted;
  });
}
