import type { EventOf } from '../../../src/core/events.js';
import type { Point } from '../../../src/core/green-line/events.js';
import type { Built } from '../../../src/core/queue/events.js';
import { chainTip } from '../../../src/core/queue/queries.js';
import type { QueueEntry } from '../../../src/core/queue/state.js';
import { LOCK_FILE } from './scenario.js';
import type { Supervisor, Task } from './supervisor.js';

export function build(supervisor: Supervisor, ids: string[]): Task {
  // The engine reads these the moment that the action is recorded.
  const onto = chainTip(supervisor.state).commit;
  const entries = supervisor.state.queue.waiting.filter((entry) => ids.includes(entry.id));
  return (function* () {
    yield supervisor.world.random.between(10, 300);
    let tip = onto;
    const built = entries.map((entry): Built => {
      const result = buildOne(supervisor, tip, entry);
      if (Array.isArray(result))
        return {
          entry: entry.id,
          conflict: { onto: tip, files: result, evidence: '', isMechanical: result.join() === LOCK_FILE },
        };
      tip = result.commit;
      return { entry: entry.id, candidate: result };
    });
    supervisor.record({ type: 'candidates-built', onto, built });
  })();
}

/** The candidate, or the files in conflict. */
function buildOne({ world, state }: Supervisor, onto: string, entry: QueueEntry): Point | string[] {
  const { repository, random } = world;
  const parents = [onto];
  if (entry.kind === 'item') {
    const { tree, conflicts } = repository.merge(onto, entry.attempt.work?.commit ?? onto);
    if (conflicts.length > 0) return conflicts;
    const { item } = entry.attempt;
    const reverts = state.plan.items.get(item)?.reset?.reverts.map(({ commit }) => commit);
    return repository.point(repository.commit({ parents, tree, item, reverts }));
  }
  const isUntracked = random.chance(0.3);
  if (isUntracked) return repository.point(onto);
  // The signs are part of the tree that is gated. The plan is not.
  const tree = repository.tree(entry.change.signs.length > 0 ? repository.change(onto, {}) : onto);
  return repository.point(repository.commit({ parents, tree, planChange: entry.id }));
}

export function* listSuspects(supervisor: Supervisor, { good, bad }: EventOf<'search-started'>): Task {
  const { repository, random } = supervisor.world;
  yield random.between(5, 200);
  const suspects = [good, ...repository.between(good, bad)].map((commit) => {
    const { item, reverts, parents } = repository.read(commit);
    return { ...repository.point(commit), parents, subject: '', item: reverts ? undefined : item };
  });
  supervisor.record({ type: 'suspects-listed', bad, suspects });
}
