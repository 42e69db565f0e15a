import type { PublishError, RemoteRelation } from '../../../src/core/publish/events.js';
import { mayPush } from '../../../src/core/publish/queries.js';
import type { Supervisor, Task } from './supervisor.js';

export function* sync(it: Supervisor, commit: string | undefined): Task {
  const trouble = yield* lookAndPush(it, commit);
  it.record({ type: 'sync-ended', trouble });
}

function* lookAndPush(
  it: Supervisor,
  commit: string | undefined,
): Generator<number, PublishError | undefined> {
  const { world, state } = it;
  const { repository, dice } = world;
  yield dice.between(5, 1500);
  if (world.strikes('outages', 0.5)) return { kind: 'unreachable', reason: 'no answer' };
  look(it);
  const onto = repository.remote;
  if (commit === undefined || !repository.holds(commit, onto)) return undefined;
  if (!mayPush(state, commit)) return undefined;
  yield dice.between(5, 1500);
  if (repository.remote !== onto) return void look(it);
  if (world.strikes('outages', 0.3)) return { kind: 'refused', reason: 'declined' };
  world.move('remote', commit);
  yield dice.between(5, 100);
  if (world.strikes('outages', 0.1)) return { kind: 'unreachable', reason: 'the reply was lost' };
  it.record({ type: 'pushed', commit });
  return undefined;
}

function look(it: Supervisor): void {
  const { repository } = it.world;
  const { remote, line } = it.state;
  const commit = repository.remote;
  const [ours, theirs] = [repository.history(line.commit), repository.history(commit)];
  const onceHeld = [...repository.remoteReflog].flatMap((tip) => [...repository.history(tip)]);
  let relation: RemoteRelation = ours.has(commit) ? 'on-line' : 'ahead';
  if (onceHeld.some((old) => ours.has(old) && !theirs.has(old))) relation = 'rewritten';
  repository.remoteReflog.add(commit);
  if (!remote.isSeen || commit !== remote.commit || relation !== remote.relation)
    it.record({ type: 'remote-seen', commit, relation });
}

export function* joinRemote(it: Supervisor, commit: string): Task {
  const { repository, dice } = it.world;
  const line = it.state.line.commit;
  yield dice.between(5, 200);
  if (repository.holds(line, commit)) return it.record({ type: 'remote-joined', commit });
  const { tree, conflicts } = repository.merge(line, commit);
  if (conflicts.length > 0) return it.record({ type: 'remote-conflicted', commit, files: conflicts });
  const joined = repository.holds(commit, line)
    ? commit
    : repository.commit({ parents: [line, commit], tree });
  it.world.move('green', joined);
  yield dice.between(5, 50);
  it.record({ type: 'remote-joined', commit, point: repository.point(joined) });
}

export function* updatePullRequest(it: Supervisor): Task {
  const { world } = it;
  yield world.dice.between(5, 1500);
  if (world.strikes('outages', 0.5))
    return it.record({ type: 'pr-update-ended', trouble: { kind: 'gh', reason: 'no answer' } });
  if (!it.state.remote.pullRequest)
    it.record({ type: 'pr-seen', pullRequest: { url: 'url', status: 'open' } });
  it.record({ type: 'pr-update-ended' });
}
