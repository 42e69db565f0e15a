import type { Landing, Relation } from '../../../src/core/green-line/events.js';
import {
  isTargetCurrent,
  mustJoinBeforeLanding,
  nextTargetCommit,
} from '../../../src/core/green-line/queries.js';
import { missedLanding } from '../../../src/core/green-line/recover.js';
import { landedAmendments } from '../../../src/core/plan/amendments.js';
import { planReadEvents } from '../../../src/core/plan/revision.js';
import { amended } from './plan-file.js';
import type { Supervisor, Task } from './supervisor.js';

export function* look(it: Supervisor): Task {
  observe(it);
  readPlan(it);
  yield* catchUp(it);
}

export function* land(it: Supervisor, landing: Landing): Task {
  const { world, state } = it;
  yield world.dice.between(5, 200);
  observe(it);
  if (mustJoinBeforeLanding(state)) return it.record({ type: 'line-unmoved' });
  world.move('green', landing.point.commit);
  yield world.dice.between(5, 200);
  it.record({ type: 'landed', landing });
  it.owesWriteBack = true;
  yield* catchUp(it);
}

export function* join(it: Supervisor, commit: string): Task {
  const { repository, dice } = it.world;
  const line = it.state.line.commit;
  yield dice.between(5, 200);
  const { tree, conflicts } = repository.merge(line, commit);
  if (conflicts.length > 0) return it.record({ type: 'join-conflicted', commit, files: conflicts });
  const joined = repository.holds(commit, line)
    ? commit
    : repository.commit({ parents: [line, commit], tree });
  it.world.move('green', joined);
  yield dice.between(5, 50);
  it.record({ type: 'target-joined', commit, point: repository.point(joined) });
  readPlan(it);
}

export function reconcile(it: Supervisor): void {
  const { repository } = it.world;
  const { line } = it.state;
  if (repository.green === line.commit) return;
  if (line.move?.kind === 'join') {
    repository.green = line.commit;
    return;
  }
  const commits = repository.between(line.commit, repository.green).map((commit) => {
    const { item, records: planChange } = repository.read(commit);
    return { commit, item, planChange };
  });
  const { tip, entries, items } = missedLanding(commits);
  it.record({ type: 'landed', landing: { point: repository.point(tip), entries, items } });
}

export function readPlan(it: Supervisor): void {
  const plan = amended(it.world.plan, it.state.plan.changes.values());
  it.record(
    ...planReadEvents(
      it.state,
      plan,
      plan.some(({ after }) => after.length > 0),
    ),
  );
}

function observe(it: Supervisor): void {
  const { repository } = it.world;
  const { target, line } = it.state;
  const commit = repository.target;
  if (commit === target.commit) return;
  let relation: Relation = repository.holds(line.commit, commit) ? 'on-line' : 'ahead';
  if (target.accepted !== null && !repository.holds(commit, target.accepted)) relation = 'rewritten';
  it.record({ type: 'target-moved', commit, relation });
}

function* catchUp(it: Supervisor): Task {
  const { world, state } = it;
  const { repository } = world;
  const to = nextTargetCommit(state);
  if (to === undefined && !(isTargetCurrent(state) && it.owesWriteBack)) return;
  if (to !== undefined) {
    yield world.dice.between(5, 50);
    if (repository.isDirty || repository.target !== state.target.commit) {
      if (state.target.held?.commit !== to)
        it.record({ type: 'target-held', commit: to, reason: 'in the way' });
      return;
    }
    world.move('target', to);
    it.record({ type: 'target-followed', commit: to });
  }
  writeBack(it);
}

function writeBack(it: Supervisor): void {
  const { world, state } = it;
  const { changes, ticks } = landedAmendments(state);
  world.plan = amended(world.plan, changes);
  for (const { id, done } of world.plan) {
    if (done || !ticks.some((item) => item.id === id)) continue;
    world.announce({ type: 'fleet-ticks', item: id });
    world.editItem(id, { done: true });
  }
  it.owesWriteBack = false;
  if (changes.length > 0) it.record({ type: 'records-written', changes: changes.map(({ id }) => id) });
  if (changes.length > 0) readPlan(it);
}
