import type { DeepReadonly } from '../../base/deep-readonly.js';
import { checkSuspects, settleSuspects } from '../blame/confirm.js';
import { locateSuspects } from '../blame/locate.js';
import type { Event } from '../events.js';
import { firstUnprobed, isProbed } from '../gates/bisect.js';
import { confirmedFailure, isGreen, isRunning, redVerdict } from '../gates/queries.js';
import { tightensTolerance } from '../gates/tolerance.js';
import { isHealthy } from '../green-line/queries.js';
import { fleetGateWidth } from '../hosts/placement.js';
import { holdForUser } from '../owner/hold.js';
import { exclusiveItem } from '../repair/queries.js';
import type { State } from '../state.js';
import { probe } from './probe.js';
import { chainTip, isBuildable, itemOf } from './queries.js';
import { refuseConflict } from './refuse.js';
import type { Candidate } from './state.js';

/** After this many green batches in a row, the next is expected to pass. */
const STEADY_STREAK = 3;

/**
 * The merge queue is a chain of candidates on top of the green line, and a gate run is a probe at one point of it.
 * Batching, speculation and bisection differ only in where the next probe goes. The suspects of a red probe leave the
 * chain, and are checked beside it.
 */
export function decideQueue(state: State): Event[] {
  if (state.run.ending?.state === 'stopped' || state.target.relation === 'rewritten') return [];
  if (!isGreen(state, state.line) && !confirmedFailure(state, state.line) && !state.outage.current) return [];
  const conflicted = state.queue.waiting.find((entry) => entry.conflict?.isCertain);
  if (conflicted?.conflict) return refuseConflict(state, conflicted, conflicted.conflict);

  const landing = land(state);
  if (landing.length > 0) return landing;
  // Until it is known whether there is an outage, a red run would tell nothing.
  if (state.outage.failedControl && !state.outage.current) return [];

  return firstActions([
    () => settleSuspects(state),
    () => (doSuspectsGoFirst(state) ? checkSuspects(state, false) : []),
    () => advanceChain(state),
    () => checkSuspects(state, state.queue.chain.length === 0 && !state.queue.isBuilding),
  ]);
}

/** The suspects get one slot before the chain does. If it is the only one, the rest of their batch has it first. */
function doSuspectsGoFirst(state: State): boolean {
  if (fleetGateWidth(state) === 1 && state.queue.isRestUngated) return false;
  return !isRunning(state, ({ suspect }) => suspect !== undefined);
}

function firstActions(rules: (() => Event[])[]): Event[] {
  for (const rule of rules) {
    const actions = rule();
    if (actions.length > 0) return actions;
  }
  return [];
}

function advanceChain(state: State): Event[] {
  const firstRed = state.queue.chain.findIndex((candidate) => redVerdict(state, candidate));
  return firstRed === -1 ? extend(state) : locateSuspects(state, firstRed);
}

/** Lands up to the last green candidate that has no open or red probe before it. */
function land(state: State): Event[] {
  if (state.line.move) return [];
  let count = 0;
  for (const [index, candidate] of state.queue.chain.entries()) {
    const verdict = state.gates.verdicts.get(candidate.key);
    if (verdict?.isGreen) count = index + 1;
    // What has just begun to pass must pass in the later candidates too, which were gated before that was known.
    if (
      verdict?.isGreen
        ? tightensTolerance(state, verdict)
        : isProbed(state, candidate) || state.policy.batch === 1
    )
      break;
  }
  const landing = state.queue.chain.slice(0, count);
  const tip = landing.at(-1);
  if (!tip) return [];
  const held = holdForUser(state, landing);
  if (held.length > 0) return held;
  const items = landing.flatMap(({ entry, commit }) =>
    entry.kind === 'item' ? [{ item: entry.attempt.item, commit }] : [],
  );
  const entries = landing.map(({ entry }) => entry.id);
  return [
    { type: 'landing-started', landing: { point: { commit: tip.commit, key: tip.key }, entries, items } },
  ];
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
  // While batches keep failing, a small one on top of an untried one would most likely be thrown away.
  const isWasteful =
    (state.queue.greenStreak ?? STEADY_STREAK) < STEADY_STREAK &&
    size < state.queue.window &&
    chain.slice(0, from).some((each) => !isGreen(state, each));
  return size === 0 || isAboutToGrow || isWasteful ? [] : probe(state, 'batch', from, from + size - 1);
}

function buildable(state: State, room: number): string[] {
  const only = exclusiveItem(state)?.item.id;
  const isOpenToAll = only === undefined && isHealthy(state);
  return state.queue.waiting
    .filter((entry) => isBuildable(entry) && (isOpenToAll || (only !== undefined && itemOf(entry) === only)))
    .slice(0, Math.max(room, 0))
    .map((entry) => entry.id);
}

/** An item that is likely to fail, and that no test name would lead to, makes a batch of its own. */
function batchSize(candidates: DeepReadonly<Candidate[]>): number {
  const alone = candidates.findIndex(({ entry }) => entry.kind === 'item' && entry.isAlone);
  return alone === -1 ? candidates.length : Math.max(alone, 1);
}
