import type { PublishError, RemoteRelation } from '../../../src/core/publish/events.js';
import { mayPush } from '../../../src/core/publish/queries.js';
import type { Supervisor, Task } from './supervisor.js';

export function* sync(supervisor: Supervisor, commit: string | undefined): Task {
  const trouble = yield* fetchAndPush(supervisor, commit);
  supervisor.record({ type: 'sync-ended', trouble });
}

function* fetchAndPush(
  supervisor: Supervisor,
  commit: string | undefined,
): Generator<number, PublishError | undefined> {
  const { world, state } = supervisor;
  const { repository, random } = world;
  yield random.between(5, 1500);
  if (world.injects('outages', 0.5)) return { kind: 'unreachable', reason: 'no answer' };
  fetch(supervisor);
  const onto = repository.remote;
  if (commit === undefined || !repository.contains(commit, onto)) return undefined;
  if (!mayPush(state, commit)) return undefined;
  yield random.between(5, 1500);
  if (repository.remote !== onto) return void fetch(supervisor);
  if (world.injects('outages', 0.3)) return { kind: 'refused', reason: 'declined' };
  world.move('remote', commit);
  yield random.between(5, 100);
  if (world.injects('outages', 0.1)) return { kind: 'unreachable', reason: 'the reply was lost' };
  supervisor.record({ type: 'pushed', commit });
  return undefined;
}

function fetch(supervisor: Supervisor): void {
  const { repository } = supervisor.world;
  const { remote, line } = supervisor.state;
  const commit = repository.remote;
  const [ours, theirs] = [repository.history(line.commit), repository.history(commit)];
  const onceHeld = [...repository.remoteReflog].flatMap((tip) => [...repository.history(tip)]);
  let relation: RemoteRelation = ours.has(commit) ? 'on-line' : 'ahead';
  if (onceHeld.some((old) => ours.has(old) && !theirs.has(old))) relation = 'rewritten';
  repository.remoteReflog.add(commit);
  if (!remote.isSeen || commit !== remote.commit || relation !== remote.relation)
    supervisor.record({ type: 'remote-seen', commit, relation });
}

export function* joinRemote(supervisor: Supervisor, commit: string): Task {
  const { repository, random } = supervisor.world;
  const line = supervisor.state.line.commit;
  yield random.between(5, 200);
  if (repository.contains(line, commit)) return supervisor.record({ type: 'remote-joined', commit });
  const { tree, conflicts } = repository.merge(line, commit);
  if (conflicts.length > 0) return supervisor.record({ type: 'remote-conflicted', commit, files: conflicts });
  const joined = repository.contains(commit, line)
    ? commit
    : repository.commit({ parents: [line, commit], tree });
  supervisor.world.move('green', joined);
  yield random.between(5, 50);
  supervisor.record({ type: 'remote-joined', commit, point: repository.point(joined) });
}

export function* updatePullRequest(supervisor: Supervisor): Task {
  const { world } = supervisor;
  yield world.random.between(5, 1500);
  if (world.injects('outages', 0.5))
    return supervisor.record({ type: 'pr-update-ended', trouble: { kind: 'gh', reason: 'no answer' } });
  if (!supervisor.state.remote.pullRequest)
    supervisor.record({ type: 'pr-seen', pullRequest: { url: 'url', status: 'open' } });
  supervisor.record({ type: 'pr-update-ended' });
}
