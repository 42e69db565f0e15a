import { noteFailure } from '../drift/tallies.js';
import { isRegressionSuspected } from '../gates/queries.js';
import type { Reducers } from '../reducers.js';
import { exclusiveItem } from '../repair/queries.js';
import { removeEntries } from './chain.js';
import { chainTip, itemOf } from './queries.js';

export const queueReducers = {
  'build-started': (state) => {
    state.queue.isBuilding = true;
  },

  'candidates-built': (state, { onto, built }) => {
    state.queue.isBuilding = false;
    if (onto !== chainTip(state).commit) return;
    const only = exclusiveItem(state)?.item.id;
    const isBlocked = isRegressionSuspected(state) || state.outage.current !== undefined;
    for (const result of built) {
      const index = state.queue.waiting.findIndex((entry) => entry.id === result.entry);
      const entry = state.queue.waiting[index];
      // This entry was withdrawn or blocked during the build. Later candidates contain its changes, so drop them too.
      if (!entry || (only === undefined ? isBlocked : itemOf(entry) !== only)) return;
      if ('conflict' in result) {
        // A conflict with candidates that may yet be refused counts only once they have landed.
        entry.conflict = { ...result.conflict, isCertain: result.conflict.onto === state.line.commit };
      } else {
        state.queue.waiting.splice(index, 1);
        state.queue.chain.push({ ...result.candidate, entry });
      }
    }
  },

  'entry-refused': (state, { entry: id, setback: failure, conflicts, toResolver, tests, only, clash }) => {
    const [entry] = removeEntries(state, (queued) => queued.id === id);
    if (entry?.kind !== 'item') return;
    const { attempt } = entry;
    attempt.refusal = {
      ...failure,
      isRed: conflicts === undefined,
      tests,
      only,
      isClash: clash !== undefined,
    };
    const itemState = state.plan.items.get(attempt.item);
    if (!itemState) return;
    itemState.status = 'waiting';
    if (conflicts && attempt.work) {
      itemState.conflict = {
        commit: attempt.work.commit,
        files: conflicts,
        summary: itemState.conflict?.summary ?? attempt.summary ?? '',
      };
      itemState.contested = [...new Set([...itemState.contested, ...conflicts])];
    }
    if (clash !== undefined) {
      itemState.clashes.push(clash);
      return;
    }
    if (!conflicts) noteFailure(state, attempt, failure, tests);
    if (itemState.reset) itemState.reset.remaining = [];
    if (toResolver) {
      itemState.next = { kind: 'resolve' };
      itemState.resolverRuns += 1;
    } else itemState.failures += 1;
  },
} satisfies Partial<Reducers>;
