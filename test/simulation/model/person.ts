import { UserError } from '../../../src/base/user-error.js';
import type { Item } from '../../../src/core/plan/item.js';
import { type Command, handleCommand } from '../../../src/core/run/commands.js';
import type { End } from '../../../src/core/run/events.js';
import { lendAndWithdraw } from './hosts.js';
import { readPlan } from './line.js';
import { AMPLE_TIME_MS, FILES, randomItem } from './scenario.js';
import type { Supervisor } from './supervisor.js';
import type { World } from './world.js';

/** The owner of the repository, who gets in the fleet's way and in the end clears it. */
export class Person {
  /** Where the target was before each rewrite. */
  private readonly dropped: string[] = [];
  private clipboard: Item | undefined;
  private additions = 0;

  constructor(private readonly world: World) {}

  meddle(it: Supervisor): void {
    const { world } = this;
    const { repository } = world;
    lendAndWithdraw(it);
    if (world.strikes('commits', 0.1)) this.commit('target');
    if (world.strikes('pushes', 0.15)) this.commit('remote');
    if (world.strikes('remote-rewrites', 0.05)) this.rewriteRemote();
    if (world.strikes('dirty-checkout', 0.1)) repository.isDirty = !repository.isDirty;
    if (world.strikes('rewrites', 0.04)) this.rewrite();
    if (world.strikes('rewrites', 0.1)) this.restore();
    if (world.strikes('plan-edits', 0.3)) this.editPlan(it);
    if (world.strikes('commands', 0.3)) tell(it, this.randomCommand(it));
    if (world.strikes('skips', 0.1)) this.markSkipped(it);
    if (world.strikes('specs', 0.1))
      it.record({ type: 'specs-read', digest: `${world.now}`, changed: ['spec'] });
    if (world.strikes('resets', 0.1)) this.reset(it);
    if (world.strikes('conflicts', 0.4)) this.resolve(it);
    if (it.state.drift.noticed.length > 0 && world.dice.chance(0.2)) this.answerDrift(it);
  }

  /** Does what the closing message would ask for, short of the commands. */
  mend(end: End): void {
    const { repository, policy } = this.world;
    repository.isDirty = false;
    this.restore();
    if (repository.merge(repository.target, repository.green).conflicts.length > 0)
      this.merge(repository.green);
    if (end.reason.includes('origin/main')) this.mendRemote();
    const limits = { ...policy.limits, runAttempts: undefined, tokens: undefined, costUsd: undefined };
    limits.runTimeMs = this.world.now + AMPLE_TIME_MS;
    this.world.policy = { ...policy, attended: false, fixBaseline: true, limits };
  }

  retryAll(it: Supervisor): void {
    for (const _ of it.state.drift.noticed) this.answerDrift(it);
    for (const { item, status, reset } of [...it.state.plan.backlog]) {
      // No retry helps a reset whose result is red.
      if (reset && status === 'parked') tell(it, { name: 'skip', item: item.id });
      else if (status === 'parked' || status === 'skipped') {
        tell(it, { name: 'retry', item: item.id, allow: [] });
      }
    }
  }

  private answerDrift(it: Supervisor): void {
    tell(it, { name: this.world.dice.pick(['approve', 'approve', 'dismiss'] as const) });
  }

  private markSkipped(it: Supervisor): void {
    const { world } = this;
    world.editItem(this.aim(it), { skipped: world.dice.pick(['not now', undefined]) });
    readPlan(it);
  }

  /** Back to an earlier tag: all that landed after it goes. */
  reset(it: Supervisor): void {
    const landings = [...it.state.plan.items.values()].flatMap(({ item, landed }) =>
      landed ? { item: item.id, ...landed } : [],
    );
    const latest = landings.sort((a, b) => b.order - a.order).slice(0, this.world.dice.between(1, 3));
    const reverts = latest.map(({ item, commit }) => ({ item, commit }));
    if (reverts.length > 0) tell(it, { name: 'reset', reason: 'a person asked', reverts });
  }

  private resolve(it: Supervisor): void {
    const { world } = this;
    const { repository, dice } = world;
    const itemState = dice.pick(
      [...it.state.plan.backlog].filter(({ parked, conflict }) => parked && conflict),
    );
    if (!itemState?.conflict) return;
    const item = itemState.item.id;
    if (dice.chance(0.3)) {
      tell(it, { name: 'ask-resolver', item, hint: 'keep both' });
      return;
    }
    const { commit: theirs, ours: base = it.state.line.commit } = itemState.conflict;
    const { tree } = repository.merge(base, theirs);
    const commit = repository.change(repository.commit({ parents: [base], tree }), {
      isBad: world.strikes('bad-work', 0.25),
    });
    const work = dice.chance(0.8) ? { commit, ref: `offers/${item}` } : undefined;
    tell(it, { name: 'resolve', item, offer: { theirs, base, work } });
  }

  private commit(branch: 'target' | 'remote'): void {
    const { repository, dice } = this.world;
    const target = repository[branch];
    const tree = repository.tree(target);
    const change = dice.pick([
      {},
      { isBad: true },
      { regresses: true },
      { mends: tree },
      { file: dice.pick(FILES) },
      'plan-only',
    ] as const);
    repository[branch] =
      change === 'plan-only'
        ? repository.commit({ parents: [target], tree })
        : repository.change(target, change);
  }

  private rewrite(): void {
    const { repository, dice } = this.world;
    const [parent] = repository.read(repository.target).parents;
    if (parent === undefined) return;
    this.dropped.push(repository.target);
    repository.target = dice.chance(0.5) ? parent : repository.change(parent, {});
  }

  private rewriteRemote(): void {
    const { repository, dice } = this.world;
    const [parent] = repository.read(repository.remote).parents;
    if (parent !== undefined) repository.remote = dice.chance(0.5) ? parent : repository.change(parent, {});
  }

  /** Pulls, settles any conflict, and pushes by hand. */
  private mendRemote(): void {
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
    repository.target = repository.holds(commit, target)
      ? commit
      : repository.commit({ parents: [target, commit], tree });
  }

  private editPlan(it: Supervisor): void {
    const { world, clipboard } = this;
    const { dice, plan } = world;
    const aim = this.aim(it);
    const item = plan.find(({ id }) => id === aim);
    if (clipboard && dice.chance(0.5)) {
      if (!plan.some(({ id }) => id === clipboard.id)) world.plan = [...plan, { ...clipboard, after: [] }];
      this.clipboard = undefined;
    } else if (!item || dice.chance(0.2)) {
      world.plan = [...plan, randomItem(dice, `added-${++this.additions}`, plan)];
    } else if (dice.chance(0.4)) {
      this.clipboard = item;
      world.plan = plan
        .filter((other) => other !== item)
        .map((other) => ({ ...other, after: other.after.filter((id) => id !== item.id) }));
    } else world.editItem(item.id, { done: !item.done });
    if (dice.chance(0.7)) readPlan(it);
  }

  /** Often an item that is landing just now: that is when a change of mind is hardest to follow. */
  private aim({ state }: Supervisor): string {
    const { dice } = this.world;
    const { move } = state.line;
    const landing = move?.kind === 'landing' ? move.landing.items.map(({ item }) => item) : [];
    return dice.pick(
      landing.length > 0 && dice.chance(0.7) ? landing : [...state.plan.items.keys(), 'unknown'],
    );
  }

  private randomCommand(it: Supervisor): Command {
    const { state } = it;
    const { dice } = this.world;
    const item = this.aim(it);
    if (dice.chance(0.04)) return { name: 'stop' };
    return dice.pick<Command>([
      { name: state.run.paused ? 'resume' : 'pause' },
      { name: 'resume' },
      { name: 'scale', workers: dice.between(0, 6) },
      { name: 'kill', item },
      { name: 'retry', item, allow: [] },
      { name: 'skip', item },
      { name: 'answer', item, text: 'yes' },
      { name: 'sign', text: `sign ${dice.between(1, 9)}` },
    ]);
  }
}

function tell(it: Supervisor, command: Command): void {
  try {
    it.record(...handleCommand(it.state, command).events);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}
