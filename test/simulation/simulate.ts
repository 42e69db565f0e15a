import assert from 'node:assert/strict';
import { type End, JOURNAL_FORMAT } from '../../src/core/run/events.js';
import { CHECKERS } from './checkers/all.js';
import { Person } from './model/person.js';
import { AMPLE_TIME_MS } from './model/scenario.js';
import { Crash, Supervisor } from './model/supervisor.js';
import type { World } from './model/world.js';

const STORM_MS = 25_000;
const MAX_TURNS = 5000;
/** Bad work from the storm may still be queued, and be parked only after the first retry. */
const MAX_MENDINGS = 4;

/** Runs a plan through a spell of faults and the calm after it. Throws where an invariant breaks. */
export function simulate(world: World): void {
  world.observers.push(...CHECKERS.map((checker) => checker(world)));
  const operator = new Operator(world);
  let end = operator.runToEnd();
  if (world.faults.size === 0) assert.equal(end.state, 'achieved', `nothing was wrong, yet: ${end.reason}`);
  while (end.state !== 'achieved' && world.now < STORM_MS && world.dice.chance(0.7))
    end = operator.runToEnd();
  if (world.faults.has('resets') && world.dice.chance(0.5)) {
    operator.resetWithNoRun();
    end = operator.runToEnd();
  }

  world.isCalm = true;
  for (let round = 0; round < MAX_MENDINGS && end.state !== 'achieved'; round++)
    end = operator.mendAndRun(end);
  assert.equal(end.state, 'achieved', `all was mended, yet: ${end.reason}`);
}

/** Types `supervise`, and types it again after each crash. */
class Operator {
  private readonly person: Person;
  private supervisor: Supervisor | undefined;

  constructor(private readonly world: World) {
    this.person = new Person(world);
    const { repository } = world;
    if (world.strikes('red-baseline', 0.5))
      repository.target = repository.change(repository.root, { isBad: true });
    repository.green = repository.target;
    const { commit: base, key } = repository.point(repository.target);
    const names = { run: 'run', target: 'main', plan: 'PLAN.md' };
    world.journal.push([
      { type: 'run-started', at: 0, format: JOURNAL_FORMAT, ...names, base, key, targetCommit: base },
    ]);
  }

  mendAndRun(end: End): End {
    this.person.mend(end);
    return this.runToEnd((it) => this.person.retryAll(it));
  }

  /** Types `supervise reset --yes`. */
  resetWithNoRun(): void {
    const { world } = this;
    const { policy } = world;
    world.policy = { ...policy, isResetOnly: true, attended: false, push: undefined };
    this.runToEnd((it) => this.person.reset(it));
    world.policy = policy;
  }

  runToEnd(onOpen?: (it: Supervisor) => void): End {
    for (;;) {
      this.world.now += this.world.dice.between(100, 1500);
      const it = new Supervisor(this.world, this.supervisor?.state);
      this.supervisor = it;
      try {
        it.open();
        onOpen?.(it);
        return this.live(it);
      } catch (error) {
        if (!(error instanceof Crash)) throw error;
      }
    }
  }

  private live(it: Supervisor): End {
    const { world } = this;
    const { state } = it;
    let tickAt = world.now;
    let restingSince = world.now;
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      world.isCalm ||= world.now >= STORM_MS;
      if (world.strikes('crashes', 0.005)) throw new Crash();
      if (world.now >= tickAt || (state.line.move && world.dice.chance(0.2))) {
        this.person.meddle(it);
        if (world.dice.chance(0.5)) it.look();
        tickAt = world.now + (world.isCalm ? 15_000 : world.dice.between(1, 800));
      }
      it.turn();
      if (state.run.ended) {
        assert.deepEqual([...it.tasks.keys()], [], 'work outlives the run');
        return state.run.ended;
      }
      const isWorking = [...it.tasks.keys()].some((name) => name !== 'lane' && name !== 'sync');
      if (isWorking || state.run.paused || state.policy.attended) restingSince = world.now;
      assert(world.now - restingSince < AMPLE_TIME_MS / 2, 'the run has stalled');
      world.now = Math.min(tickAt, ...[...it.tasks.values()].map(({ dueAt }) => dueAt));
    }
    return assert.fail('the run does not end');
  }
}
