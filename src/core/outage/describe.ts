import type { Failure } from '../attempts/outcome.js';
import type { State } from '../state.js';

/** What the user is told of an outage, if there is one. */
export function describeOutage({ outage: { current } }: State): Failure | undefined {
  return (
    current && {
      reason: `a commit that passed before now fails: ${current.failure.reason}`,
      evidence: current.failure.evidence,
      remedy:
        'No item is charged for this. Check what the gates need, such as a database, the network or disk space.',
    }
  );
}
