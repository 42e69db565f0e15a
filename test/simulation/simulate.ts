import assert from 'node:assert/strict';
import { type End, JOURNAL_FORMAT } from '../../src/core/run/events.js';
import { CHECKERS } from './checkers/all.js';
import { addStartingFlaws } from './model/mission-work.js';
import { OLD_TESTS } from './model/repository.js';
import { AMPLE_TIME_MS } from './model/scenario.js';
import { Crash, Supervisor } from './model/supervisor.js';
import { User } from './model/user.js';
import type { World } from './model/world.js';

const FAULT_PERIOD_MS = 25_000;
const MAX_TURNS = 5000;
/** Bad work from the storm may still be queued, and be parked only after the first retry. */
const MAX_RECOVERY_RUNS = 4;

/** Takes a run through a spell of faults and the calm after it. Throws where an invariant breaks. */
export function simulate(world: World): void {
  const launcher = new Launcher(world);
  world.checkers.push(...CHECKERS.map((checker) => checker(world)));
  let end = launcher.runToEnd();
  if (world.faults.size === 0) assert(isFinal(end), `nothing was wrong, yet: ${end.reason}`);
  while (!isFinal(end) && world.now < FAULT_PERIOD_MS && world.random.chance(0.7)) end = launcher.runToEnd();
  if (world.faults.has('resets') && world.random.chance(0.5)) {
    launcher.resetWithNoRun();
    end = launcher.runToEnd();
  }

  world.areFaultsOver = true;
  for (let round = 0; round < MAX_RECOVERY_RUNS && !isFinal(end); round++)
    end = launcher.clearBlockersAndRun(end);
  assert(isFinal(end), `all was fixed, yet: ${end.reason}`);
}

/** Only a new run helps a gauntlet whose critic is too soft. */
function isFinal({ state, reason }: End): boolean {
  return state === 'achieved' || reason.endsWith('the critic is too soft');
}

/** Types `supervise`, and types it again after each crash. */
class Launcher {
  private readonly user: User;
  private supervisor: Supervisor | undefined;

  constructor(private readonly world: World) {
    this.user = new User(world);
    const { repository } = world;
    if (world.injects('red-baseline', 0.5))
      repository.target = repository.change(repository.root, { isBad: true });
    for (const breaksOld of world.faults.has('old-failures') ? OLD_TESTS : [])
      repository.target = repository.change(repository.target, { breaksOld });
    addStartingFlaws(world);
    repository.green = repository.target;
    const { commit: base, key } = repository.point(repository.target);
    const names = {
      run: 'run',
      target: 'main',
      plan: world.mission ? '' : 'PLAN.md',
      mission: world.mission,
    };
    world.journal.push([
      { type: 'run-started', at: 0, format: JOURNAL_FORMAT, ...names, base, key, targetCommit: base },
    ]);
  }

  clearBlockersAndRun(end: End): End {
    this.user.clearBlockers(end);
    return this.runToEnd((supervisor) => this.user.retryAll(supervisor));
  }

  /** Types `supervise reset --yes`. */
  resetWithNoRun(): void {
    const { world } = this;
    const { policy } = world;
    world.policy = { ...policy, isResetOnly: true, attended: false, push: undefined };
    this.runToEnd((supervisor) => this.user.reset(supervisor));
    world.policy = policy;
  }

  runToEnd(onOpen?: (supervisor: Supervisor) => void): End {
    for (;;) {
      this.world.now += this.world.random.between(100, 1500);
      const supervisor = new Supervisor(this.world, this.supervisor?.state);
      this.supervisor = supervisor;
      try {
        supervisor.open();
        onOpen?.(supervisor);
        return this.runUntilEnded(supervisor);
      } catch (error) {
        if (!(error instanceof Crash)) throw error;
      }
    }
  }

  private runUntilEnded(supervisor: Supervisor): End {
    const { world } = this;
    const { state } = supervisor;
    let tickAt = world.now;
    let idleSince = world.now;
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      world.areFaultsOver ||= world.now >= FAULT_PERIOD_MS;
      if (world.injects('crashes', 0.005)) throw new Crash();
      if (world.now >= tickAt || (state.line.move && world.random.chance(0.2))) {
        this.user.interfere(supervisor);
        if (world.random.chance(0.5)) supervisor.syncBranches();
        tickAt = world.now + (world.areFaultsOver ? 15_000 : world.random.between(1, 800));
      }
      supervisor.turn();
      if (state.run.ended) {
        assert.deepEqual([...supervisor.tasks.keys()], [], 'work outlives the run');
        return state.run.ended;
      }
      const isWorking = [...supervisor.tasks.keys()].some((name) => name !== 'writer' && name !== 'sync');
      if (isWorking || state.run.paused || state.policy.attended) idleSince = world.now;
      assert(world.now - idleSince < AMPLE_TIME_MS / 2, 'the run has stalled');
      world.now = Math.min(tickAt, ...[...supervisor.tasks.values()].map(({ dueAt }) => dueAt));
    }
    return assert.fail('the run does not end');
  }
}
