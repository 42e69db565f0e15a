import { UserError } from '../../../src/base/user-error.js';
import type { Item } from '../../../src/core/plan/item.js';
import { type Command, handleCommand } from '../../../src/core/run/commands.js';
import type { End } from '../../../src/core/run/events.js';
import { BAR_HASH } from './gauntlet.js';
import { readPlan } from './green-line.js';
import { addAndRemoveHosts } from './hosts.js';
import { FLAWS } from './repository.js';
import { AMPLE_TIME_MS, FILES, randomItem } from './scenario.js';
import type { Supervisor } from './supervisor.js';
import type { World } from './world.js';

/** The owner of the repository, who gets in the fleet's way and in the end clears it. */
export class User {
  /** Where the target was before each rewrite. */
  private readonly dropped: string[] = [];
  private cutItem: Item | undefined;
  private additions = 0;

  constructor(private readonly world: World) {}

  interfere(supervisor: Supervisor): void {
    const { world } = this;
    const { repository } = world;
    addAndRemoveHosts(supervisor);
    if (world.injects('commits', 0.1)) this.commit('target');
    // The worst moment for a commit that undoes the goal is while the reviewer is judging it.
    if (supervisor.state.scheduler.consult?.reason === 'judge' && world.injects('commits', 0.3))
      repository.target = repository.change(repository.target, { breaks: 'until' });
    if (world.injects('pushes', 0.15)) this.commit('remote');
    if (world.injects('remote-rewrites', 0.05)) this.rewriteRemote();
    if (world.injects('dirty-checkout', 0.1)) repository.isDirty = !repository.isDirty;
    if (world.injects('rewrites', 0.04)) this.rewrite();
    if (world.injects('rewrites', 0.1)) this.restore();
    if (world.injects('plan-edits', 0.3)) this.editPlan(supervisor);
    if (world.injects('commands', 0.3)) sendCommand(supervisor, this.randomCommand(supervisor));
    if (world.injects('steering', 0.3)) this.steer(supervisor);
    if (world.injects('hold', 0.4)) this.review(supervisor);
    if (world.injects('skips', 0.1)) this.markSkipped(supervisor);
    if (world.injects('bars', 0.03))
      for (const piece of world.storedBars.keys()) world.storedBars.set(piece, 'other');
    if (world.injects('specs', 0.1))
      supervisor.record({ type: 'specs-read', digest: `${world.now}`, changed: ['spec'] });
    if (world.injects('resets', 0.1)) this.reset(supervisor);
    if (world.injects('conflicts', 0.4)) this.resolve(supervisor);
    if (supervisor.state.drift.noticed.length > 0 && world.random.chance(0.2)) this.answerDrift(supervisor);
  }

  /** Does what the closing message would ask for, short of the commands. */
  clearBlockers(end: End): void {
    const { repository, policy } = this.world;
    repository.isDirty = false;
    for (const piece of this.world.storedBars.keys()) this.world.storedBars.set(piece, BAR_HASH);
    this.restore();
    if (repository.merge(repository.target, repository.green).conflicts.length > 0)
      this.merge(repository.green);
    if (end.reason.includes('origin/main')) this.reconcileRemote();
    const limits = {
      ...policy.limits,
      runAttempts: undefined,
      tokens: undefined,
      costUsd: undefined,
      sameRounds: undefined,
    };
    limits.runTimeMs = this.world.now + AMPLE_TIME_MS;
    this.world.policy = { ...policy, attended: false, holdsWork: false, fixBaseline: true, limits };
  }

  retryAll(supervisor: Supervisor): void {
    for (const _ of supervisor.state.drift.noticed) this.answerDrift(supervisor);
    for (const { item, status, parked, reset } of [...supervisor.state.plan.backlog]) {
      // No retry helps a reset whose result is red.
      if (reset && status === 'parked') sendCommand(supervisor, { name: 'skip', item: item.id });
      else if (parked?.kind === 'held') sendCommand(supervisor, { name: 'accept', item: item.id });
      else if (status === 'parked' || status === 'skipped') {
        sendCommand(supervisor, { name: 'retry', item: item.id, allow: [] });
      }
    }
  }

  private answerDrift(supervisor: Supervisor): void {
    sendCommand(supervisor, { name: this.world.random.pick(['approve', 'approve', 'dismiss'] as const) });
  }

  private markSkipped(supervisor: Supervisor): void {
    const { world } = this;
    world.editItem(this.pickItem(supervisor), { skipped: world.random.pick(['not now', undefined]) });
    readPlan(supervisor);
  }

  /** Back to an earlier tag: all that landed after it goes. */
  reset(supervisor: Supervisor): void {
    const landings = [...supervisor.state.plan.items.values()].flatMap(({ item, landed }) =>
      landed ? { item: item.id, ...landed } : [],
    );
    const latest = landings.sort((a, b) => b.order - a.order).slice(0, this.world.random.between(1, 3));
    const reverts = latest.map(({ item, commit }) => ({ item, commit }));
    if (reverts.length > 0) sendCommand(supervisor, { name: 'reset', reason: 'the user asked', reverts });
  }

  private steer(supervisor: Supervisor): void {
    const { state } = supervisor;
    const { world } = this;
    const { random } = world;
    const taken = [...state.plan.backlog].find(({ isTaken, parked }) => isTaken && parked);
    if (taken && random.chance(0.7)) {
      const base = state.line.commit;
      const commit = world.repository.change(base, {
        file: world.injects('conflicts', 0.8) ? random.pick(FILES) : undefined,
        isBad: world.injects('bad-work', 0.25),
      });
      const item = taken.item.id;
      const shape = { forward: `made in ${commit}`, backward: `undone in ${commit}` };
      const submission = { base, work: { commit, ref: `taken/${item}`, shape }, summary: item };
      sendCommand(supervisor, { name: 'submit', item, submission });
      return;
    }
    const item = this.pickItem(supervisor);
    sendCommand(
      supervisor,
      random.pick<Command>([
        { name: 'take', item },
        { name: 'tell', item, text: 'note' },
        { name: 'reject', item, text: 'no' },
        { name: 'retry-all', allow: [] },
      ]),
    );
  }

  private review(supervisor: Supervisor): void {
    const { random } = this.world;
    const held = random.pick(
      [...supervisor.state.plan.backlog].filter(({ parked }) => parked?.kind === 'held'),
    );
    if (!held) return;
    const item = held.item.id;
    sendCommand(
      supervisor,
      random.chance(0.8) ? { name: 'accept', item } : { name: 'reject', item, text: 'no' },
    );
  }

  private resolve(supervisor: Supervisor): void {
    const { world } = this;
    const { repository, random } = world;
    const itemState = random.pick(
      [...supervisor.state.plan.backlog].filter(({ parked, conflict }) => parked && conflict),
    );
    if (!itemState?.conflict) return;
    const item = itemState.item.id;
    if (random.chance(0.3)) {
      sendCommand(supervisor, { name: 'ask-resolver', item, hint: 'keep both' });
      return;
    }
    const { commit: theirs, ours: base = supervisor.state.line.commit } = itemState.conflict;
    const { tree } = repository.merge(base, theirs);
    const commit = repository.change(repository.commit({ parents: [base], tree }), {
      isBad: world.injects('bad-work', 0.25),
    });
    const work = random.chance(0.8) ? { commit, ref: `offers/${item}` } : undefined;
    sendCommand(supervisor, { name: 'resolve', item, offer: { theirs, base, work } });
  }

  private commit(branch: 'target' | 'remote'): void {
    const { repository, random } = this.world;
    const target = repository[branch];
    const tree = repository.tree(target);
    const change = random.pick([
      {},
      { isBad: true },
      { regresses: true },
      { fixes: tree },
      { file: random.pick(FILES) },
      'plan-only',
      ...(this.world.mission?.kind === 'goal' ? FLAWS.map((breaks) => ({ breaks })) : []),
    ] as const);
    repository[branch] =
      change === 'plan-only'
        ? repository.commit({ parents: [target], tree })
        : repository.change(target, change);
  }

  private rewrite(): void {
    const { repository, random } = this.world;
    const [parent] = repository.read(repository.target).parents;
    if (parent === undefined) return;
    this.dropped.push(repository.target);
    repository.target = random.chance(0.5) ? parent : repository.change(parent, {});
  }

  private rewriteRemote(): void {
    const { repository, random } = this.world;
    const [parent] = repository.read(repository.remote).parents;
    if (parent !== undefined) repository.remote = random.chance(0.5) ? parent : repository.change(parent, {});
  }

  /** Pulls, settles any conflict, and pushes by hand. */
  private reconcileRemote(): void {
    const { repository } = this.world;
    this.merge(repository.green);
    for (const tip of [...repository.remoteReflog, repository.remote]) this.merge(tip);
    repository.remote = repository.target;
  }

  private restore(): void {
    for (const commit of this.dropped.splice(0)) this.merge(commit);
  }

  private merge(commit: string): void {
    const { repository } = this.world;
    const { target } = repository;
    const { tree } = repository.merge(target, commit);
    repository.target = repository.contains(commit, target)
      ? commit
      : repository.commit({ parents: [target, commit], tree });
  }

  private editPlan(supervisor: Supervisor): void {
    const { world, cutItem } = this;
    const { random, plan } = world;
    const picked = this.pickItem(supervisor);
    const item = plan.find(({ id }) => id === picked);
    if (cutItem && random.chance(0.5)) {
      if (!plan.some(({ id }) => id === cutItem.id)) world.plan = [...plan, { ...cutItem, after: [] }];
      this.cutItem = undefined;
    } else if (!item || random.chance(0.2)) {
      world.plan = [...plan, randomItem(random, `added-${++this.additions}`, plan)];
    } else if (random.chance(0.4)) {
      this.cutItem = item;
      world.plan = plan
        .filter((other) => other !== item)
        .map((other) => ({ ...other, after: other.after.filter((id) => id !== item.id) }));
    } else world.editItem(item.id, { done: !item.done });
    if (random.chance(0.7)) readPlan(supervisor);
  }

  /** Often an item that is landing just now: that is when a change of mind is hardest to follow. */
  private pickItem({ state }: Supervisor): string {
    const { random } = this.world;
    const { move } = state.line;
    const landing = move?.kind === 'landing' ? move.landing.items.map(({ item }) => item) : [];
    return random.pick(
      landing.length > 0 && random.chance(0.7) ? landing : [...state.plan.items.keys(), 'unknown'],
    );
  }

  private randomCommand(supervisor: Supervisor): Command {
    const { state } = supervisor;
    const { random } = this.world;
    const item = this.pickItem(supervisor);
    if (random.chance(0.04)) return { name: 'stop' };
    return random.pick<Command>([
      { name: state.run.paused ? 'resume' : 'pause' },
      { name: 'resume' },
      { name: 'scale', workers: random.between(0, 6) },
      { name: 'kill', item },
      { name: 'retry', item, allow: [] },
      { name: 'skip', item },
      { name: 'answer', item, text: 'yes' },
      { name: 'sign', text: `sign ${random.between(1, 9)}` },
    ]);
  }
}

function sendCommand(supervisor: Supervisor, command: Command): void {
  try {
    supervisor.record(...handleCommand(supervisor.state, command).events);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}
