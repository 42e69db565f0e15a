import type { Failure } from '../attempts/outcome.js';
import type { State } from '../state.js';

/** What the user is told of an outage, if there is one. */
export function describeOutage({ outage: { current } }: State): Failure | undefined {
  return (
    current && {
      reason: `the gates fail on a commit that passed them before: ${current.failure.reason}`,
      evidence: current.failure.evidence,
      remedy:
        'No item is charged for this. Check what the gates need, such as a database, the network or disk space.',
    }
  );
}
