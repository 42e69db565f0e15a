import type { Event } from '../events.js';
import { firstUnprobed, isProbed, nextProbe } from '../gates/bisect.js';
import type { GatePurpose } from '../gates/events.js';
import { confirmedFailure, isGreen } from '../gates/queries.js';
import { startGate } from '../gates/start.js';
import { isHealthy } from '../green-line/queries.js';
import { fleetGateWidth } from '../hosts/placement.js';
import { exclusiveItem } from '../repair/queries.js';
import type { State } from '../state.js';
import { chainTip, itemOf } from './queries.js';
import { refuseConflict, refuseRed } from './refuse.js';
import type { Candidate } from './state.js';

/**
 * The merge queue is a chain of candidates on top of the green line, and a gate run is a probe at one
 * point of it. Batching, speculation and bisection differ only in where the next probe goes.
 */
export function decideQueue(state: State): Event[] {
  if (state.run.ending?.state === 'stopped' || state.target.relation === 'rewritten') return [];
  if (!isGreen(state, state.line) && !confirmedFailure(state, state.line)) return [];

  const conflicted = state.queue.waiting.find((entry) => entry.conflict?.isCertain);
  if (conflicted?.conflict) return refuseConflict(state, conflicted, conflicted.conflict);
  const landing = land(state);
  if (landing.length > 0) return landing;

  const firstRed = state.queue.chain.findIndex(({ key }) => state.gates.verdicts.get(key)?.isGreen === false);
  return firstRed === -1 ? extend(state) : findCulprit(state, firstRed);
}

/** Lands up to the last green candidate that has no open or red probe before it. */
function land(state: State): Event[] {
  if (state.line.move) return [];
  let count = 0;
  for (const [index, candidate] of state.queue.chain.entries()) {
    if (isGreen(state, candidate)) count = index + 1;
    else if (isProbed(state, candidate) || state.policy.batch === 1) break;
  }
  const landing = state.queue.chain.slice(0, count);
  const tip = landing.at(-1);
  if (!tip) return [];
  const items = landing.flatMap(({ entry, commit }) =>
    entry.kind === 'item' ? [{ item: entry.attempt.item, commit }] : [],
  );
  const entries = landing.map(({ entry }) => entry.id);
  return [
    { type: 'landing-started', landing: { point: { commit: tip.commit, key: tip.key }, entries, items } },
  ];
}

/** Bisects the candidates up to the first red one, and refuses that once it stands directly on the green line. */
function findCulprit(state: State, firstRed: number): Event[] {
  const suspects = state.queue.chain.slice(0, firstRed + 1);
  const next = nextProbe(state, suspects, state.policy.batch);
  switch (next.kind) {
    case 'narrow':
      return probe(state, 'bisect', next.from, next.to);
    case 'confirm':
      return probe(state, 'retest', next.from, next.to);
    case 'wait':
      return [];
    case 'found': {
      const { reason, evidence } = next.failure;
      return suspects.flatMap(({ entry }) => refuseRed(state, entry, { reason, evidence }));
    }
  }
}

/** Builds candidates for what waits, and gates the next batch of them. */
function extend(state: State): Event[] {
  const { policy } = state;
  const { chain } = state.queue;
  if (!state.queue.isBuilding) {
    // One batch more than can be gated at once, so that a freed slot finds its next batch built.
    const entries = buildable(state, policy.batch * (fleetGateWidth(state) + 1) - chain.length);
    if (entries.length > 0) return [{ type: 'build-started', onto: chainTip(state).commit, entries }];
  }
  const from = firstUnprobed(state, chain, policy.batch);
  const size = batchSize(chain.slice(from, from + state.queue.window));
  const isAboutToGrow = state.queue.isBuilding && from + size === chain.length && size < state.queue.window;
  return size === 0 || isAboutToGrow ? [] : probe(state, 'batch', from, from + size - 1);
}

function buildable(state: State, room: number): string[] {
  const only = exclusiveItem(state)?.item.id;
  const isOpenToAll = only === undefined && isHealthy(state);
  return state.queue.waiting
    .filter((entry) => !entry.conflict && (isOpenToAll || (only !== undefined && itemOf(entry) === only)))
    .slice(0, Math.max(room, 0))
    .map((entry) => entry.id);
}

/** An item that was refused before makes a batch of its own. */
function batchSize(candidates: readonly Candidate[]): number {
  const alone = candidates.findIndex(({ entry }) => entry.kind === 'item' && entry.isAlone);
  return alone === -1 ? candidates.length : Math.max(alone, 1);
}

function probe(state: State, purpose: GatePurpose, from: number, to: number): Event[] {
  const tested = state.queue.chain.slice(from, to + 1);
  const tip = tested.at(-1);
  const items = tested.flatMap(({ entry }) => itemOf(entry) ?? []);
  return tip ? startGate(state, purpose, tip, items) : [];
}
