import assert from 'node:assert/strict';
import { type Event, type EventOf, eventSchema, type Recorded } from '../../../src/core/events.js';
import { apply, fold } from '../../../src/core/fold.js';
import { nextStep } from '../../../src/core/run/next-step.js';
import type { State } from '../../../src/core/state.js';
import { assertIndexMatchesScan } from '../../core/plan/index-matches-scan.js';
import { recoverAttempt, runAttempt } from './attempts.js';
import { runGate, runNarrow } from './gates.js';
import { runTrial } from './gauntlet.js';
import { join, land, readPlan, reconcile, syncBranches } from './green-line.js';
import { joinRemote, sync, updatePullRequest } from './publish.js';
import { build, listSuspects } from './queue.js';
import { runConsult } from './scheduler.js';
import type { World } from './world.js';

/** Work in flight. It yields how many milliseconds its next step takes, and a crash may fall at any yield. */
export type Task = Generator<number, void>;

export class Crash extends Error {}

const MAX_STEPS = 100;

/** What the engine does for each action. A new action needs one more line here. */
const PERFORMERS: { [Type in Event['type']]?: (supervisor: Supervisor, event: EventOf<Type>) => void } = {
  'attempt-started': (supervisor, { attempt }) =>
    supervisor.start(`attempt ${attempt}`, runAttempt(supervisor, attempt)),
  'attempt-cancelled': (supervisor, { attempt }) => supervisor.cancel(`attempt ${attempt}`),
  'build-started': (supervisor, { entries }) => supervisor.start('build', build(supervisor, entries)),
  'gate-started': (supervisor, { gate }) => supervisor.start(`gate ${gate}`, runGate(supervisor, gate)),
  'narrow-run-started': (supervisor, { gate }) =>
    supervisor.start(`gate ${gate}`, runNarrow(supervisor, gate)),
  'gate-cancelled': (supervisor, { gate }) => supervisor.cancel(`gate ${gate}`),
  'search-started': (supervisor, search) => supervisor.start('search', listSuspects(supervisor, search)),
  'consult-started': (supervisor, { consult }) =>
    supervisor.start('consult', runConsult(supervisor, consult)),
  'consult-cancelled': (supervisor) => supervisor.cancel('consult'),
  'trial-started': (supervisor, { trial }) =>
    supervisor.start(`trial ${trial.id}`, runTrial(supervisor, trial)),
  'trial-cancelled': (supervisor, { trial }) => supervisor.cancel(`trial ${trial}`),
  'landing-started': (supervisor, { landing }) => supervisor.writerQueue.push(land(supervisor, landing)),
  'join-started': (supervisor, { commit }) => supervisor.writerQueue.push(join(supervisor, commit)),
  'sync-started': (supervisor, { push }) => supervisor.start('sync', sync(supervisor, push)),
  'remote-join-started': (supervisor, { commit }) =>
    supervisor.writerQueue.push(joinRemote(supervisor, commit)),
  'pr-update-started': (supervisor) => supervisor.start('pull request', updatePullRequest(supervisor)),
};

/** One life of the engine, around the production core. */
export class Supervisor {
  readonly state: State;
  readonly tasks = new Map<string, { task: Task; dueAt: number }>();
  readonly aborted = new Set<string>();
  /** The line keeper's moves, which run one at a time. */
  readonly writerQueue: Task[] = [];
  owesWriteBack = true;
  private finalSyncAt: string | undefined;

  constructor(
    readonly world: World,
    lastState: State | undefined,
  ) {
    const lines: Recorded[] = JSON.parse(JSON.stringify(world.journal.flat()));
    this.state = fold(lines.map((line) => ({ ...eventSchema.parse(line), at: line.at }))) as State;
    if (lastState)
      assert.equal(canonicalJson(this.state), canonicalJson(lastState), 'the refold is not the live state');
  }

  open(): void {
    readPlan(this);
    reconcile(this);
    this.record({ type: 'supervisor-started', pid: 1, rules: this.world.policy });
    for (const _ of syncBranches(this));
    for (const id of this.state.attempts.running.keys())
      this.start(`attempt ${id}`, recoverAttempt(this, id));
  }

  record(...events: Event[]): void {
    if (events.length === 0) return;
    const { world } = this;
    if (world.injects('crashes', 0.01)) throw new Crash();
    const recorded = events.map((event): Recorded => ({ ...event, at: world.now }));
    world.journal.push(recorded);
    for (const event of recorded) {
      apply(this.state, event);
      assertIndexMatchesScan(this.state);
      world.notifyCheckers(event);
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
    running.dueAt = Math.min(running.dueAt, this.world.now + this.world.random.between(0, 300));
  }

  /** Runs all that is due, then decides. */
  turn(): void {
    const { world, tasks, writerQueue } = this;
    for (const [name, running] of tasks) {
      if (running.dueAt > world.now) continue;
      const step = running.task.next();
      if (!step.done) running.dueAt = world.now + step.value;
      else tasks.delete(name);
      if (step.done && name === 'writer') writerQueue.shift();
    }
    this.step();
    if (writerQueue[0] && !tasks.has('writer')) this.start('writer', writerQueue[0]);
  }

  syncBranches(): void {
    if (this.writerQueue.length === 0 && !this.state.run.ended) this.writerQueue.push(syncBranches(this));
  }

  private step(): void {
    for (let count = 0; count < MAX_STEPS; count++) {
      const step = nextStep(this.state, this.world.now, {
        isIdle: this.writerQueue.length === 0,
        finalSyncAt: this.finalSyncAt,
      });
      if (step.kind === 'wait') return;
      if (step.kind === 'final-sync') this.finalSyncAt = this.state.line.commit;
      if (step.kind === 'record') this.record(...step.events);
      else this.syncBranches();
    }
    assert.fail('decide reaches no fixed point');
  }
}

/** Equal for equal states, whatever the order of their fields, and whether a field is undefined or absent. */
function canonicalJson(state: State): string {
  return JSON.stringify(state, (_, value) => {
    if (value instanceof Map || value instanceof Set) return [...value];
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const sorted: Record<string, unknown> = {};
    for (const key of Object.keys(value).sort()) sorted[key] = value[key];
    return sorted;
  });
}
