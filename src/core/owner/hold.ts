import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { Event } from '../events.js';
import type { Candidate } from '../queue/state.js';
import type { State } from '../state.js';

/** With `hold`, takes the agents' work among these green candidates out of the queue, to wait for the user. */
export function holdForUser(state: State, candidates: DeepReadonly<Candidate[]>): Event[] {
  if (!state.policy.holdsWork) return [];
  return candidates.flatMap(({ entry }): Event[] => {
    if (entry.kind !== 'item') return [];
    const { item, kind, isAccepted, work } = entry.attempt;
    if (isAccepted || (kind !== 'work' && kind !== 'resolve')) return [];
    const what = work ? 'its work has passed the gates' : 'its agent found that no change was needed';
    return [
      {
        type: 'item-parked',
        item,
        kind: 'held',
        reason: `${what}, and waits for you to accept or reject it`,
      },
    ];
  });
}
