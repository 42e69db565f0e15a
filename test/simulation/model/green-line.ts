import type { Landing, Relation } from '../../../src/core/green-line/events.js';
import {
  isTargetCurrent,
  mustJoinBeforeLanding,
  nextTargetCommit,
} from '../../../src/core/green-line/queries.js';
import { missedLanding } from '../../../src/core/green-line/recover.js';
import { landedAmendments } from '../../../src/core/plan/amendments.js';
import { planReadEvents } from '../../../src/core/plan/revision.js';
import { amended } from './plan.js';
import type { Supervisor, Task } from './supervisor.js';

export function* syncBranches(supervisor: Supervisor): Task {
  observe(supervisor);
  readPlan(supervisor);
  yield* catchUp(supervisor);
}

export function* land(supervisor: Supervisor, landing: Landing): Task {
  const { world, state } = supervisor;
  yield world.random.between(5, 200);
  observe(supervisor);
  if (mustJoinBeforeLanding(state)) return supervisor.record({ type: 'line-unmoved' });
  world.move('green', landing.point.commit);
  yield world.random.between(5, 200);
  supervisor.record({ type: 'landed', landing });
  supervisor.owesWriteBack = true;
  yield* catchUp(supervisor);
}

export function* join(supervisor: Supervisor, commit: string): Task {
  const { repository, random } = supervisor.world;
  const line = supervisor.state.line.commit;
  yield random.between(5, 200);
  const { tree, conflicts } = repository.merge(line, commit);
  if (conflicts.length > 0) return supervisor.record({ type: 'join-conflicted', commit, files: conflicts });
  const joined = repository.contains(commit, line)
    ? commit
    : repository.commit({ parents: [line, commit], tree });
  supervisor.world.move('green', joined);
  yield random.between(5, 50);
  supervisor.record({ type: 'target-joined', commit, point: repository.point(joined) });
  readPlan(supervisor);
}

export function reconcile(supervisor: Supervisor): void {
  const { repository } = supervisor.world;
  const { line } = supervisor.state;
  if (repository.green === line.commit) return;
  if (line.move?.kind === 'join') {
    repository.green = line.commit;
    return;
  }
  const commits = repository.between(line.commit, repository.green).map((commit) => {
    const { item, planChange } = repository.read(commit);
    return { commit, item, planChange };
  });
  const { tip, entries, items } = missedLanding(commits);
  supervisor.record({ type: 'landed', landing: { point: repository.point(tip), entries, items } });
}

export function readPlan(supervisor: Supervisor): void {
  // A mission's items live in the journal alone.
  const plan = supervisor.world.mission
    ? []
    : amended(supervisor.world.plan, supervisor.state.plan.changes.values());
  supervisor.record(
    ...planReadEvents(
      supervisor.state,
      plan,
      supervisor.world.mission !== undefined || plan.some(({ after }) => after.length > 0),
    ),
  );
}

function observe(supervisor: Supervisor): void {
  const { repository } = supervisor.world;
  const { target, line } = supervisor.state;
  const commit = repository.target;
  if (commit === target.commit) return;
  let relation: Relation = repository.contains(line.commit, commit) ? 'on-line' : 'ahead';
  if (target.accepted !== null && !repository.contains(commit, target.accepted)) relation = 'rewritten';
  supervisor.record({ type: 'target-moved', commit, relation });
}

function* catchUp(supervisor: Supervisor): Task {
  const { world, state } = supervisor;
  const { repository } = world;
  const to = nextTargetCommit(state);
  if (to === undefined && !(isTargetCurrent(state) && supervisor.owesWriteBack)) return;
  if (to !== undefined) {
    yield world.random.between(5, 50);
    if (repository.isDirty || repository.target !== state.target.commit) {
      if (state.target.held?.commit !== to)
        supervisor.record({ type: 'target-held', commit: to, reason: 'in the way' });
      return;
    }
    world.move('target', to);
    supervisor.record({ type: 'target-followed', commit: to });
  }
  writeBack(supervisor);
}

function writeBack(supervisor: Supervisor): void {
  const { world, state } = supervisor;
  const { changes, ticks } = landedAmendments(state);
  if (!world.mission) world.plan = amended(world.plan, changes);
  for (const { id, done } of world.plan) {
    if (done || !ticks.some((item) => item.id === id)) continue;
    world.notifyCheckers({ type: 'fleet-ticks', item: id });
    world.editItem(id, { done: true });
  }
  supervisor.owesWriteBack = false;
  if (changes.length > 0)
    supervisor.record({ type: 'records-written', changes: changes.map(({ id }) => id) });
  if (changes.length > 0) readPlan(supervisor);
}
