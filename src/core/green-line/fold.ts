import { noteLanding } from '../drift/tallies.js';
import { isGreen, isRegressionSuspected, passesEveryGate } from '../gates/queries.js';
import { adoptLineVerdict } from '../gates/verdicts.js';
import { noteLanded, withdraw } from '../plan/fold.js';
import { dropCandidates, removeEntries } from '../queue/chain.js';
import type { QueueEntry } from '../queue/state.js';
import type { Reducers } from '../reducers.js';
import { finishReset, noteOthersReverts, widenReset } from '../repair/fold.js';
import { openReset } from '../repair/queries.js';
import type { MutableState } from '../state.js';
import type { Landing, Point } from './events.js';

export const lineReducers = {
  'landing-started': (state, { landing }) => {
    state.line.move = { kind: 'landing', landing };
  },

  landed: (state, { landing, tag, at }) => {
    for (const entry of takeLanded(state, landing))
      if (entry.kind === 'plan-change') entry.change.hasLanded = true;
    for (const { item, commit } of landing.items) {
      const itemState = state.plan.items.get(item);
      if (!itemState) continue;
      itemState.status = 'landed';
      itemState.parked = undefined;
      itemState.isWithdrawn = false;
      itemState.conflict = undefined;
      itemState.landed = { commit, at, order: ++state.line.landings };
      noteLanded(state, itemState);
      state.gates.regression.landingsSince += 1;
      if (itemState.reset) finishReset(state, itemState);
      else noteLanding(state, itemState);
      widenReset(state, itemState, commit);
    }
    const isSameTree = landing.point.key === state.line.key;
    const isJoin = state.line.isJoin && isSameTree;
    state.line = { ...state.line, ...landing.point, isJoin, tag: tag ?? state.line.tag, move: undefined };
    if (state.outage.current && !isSameTree) state.outage.failedControl = undefined;
    adoptLineVerdict(state, at);
  },

  'line-unmoved': abandonMove,

  'target-moved': (state, { commit, relation }) => {
    const accepted = relation === 'on-line' ? commit : state.target.accepted;
    state.target = { name: state.target.name, commit, accepted, relation };
  },

  'join-started': (state) => {
    state.line.move = { kind: 'join' };
  },

  'target-joined': (state, { commit, point, reverted }) => {
    joinLine(state, point);
    noteOthersReverts(state, reverted);
    state.target.accepted = commit;
    state.target.resolution = undefined;
    if (state.target.commit === commit) state.target.relation = 'on-line';
    // The target moved again during the join. Record the joined commit, so that the next sync sees the move.
    else state.target = { name: state.target.name, commit, accepted: commit, relation: 'on-line' };
  },

  'join-conflicted': (state, { commit, files }) => {
    state.line.move = undefined;
    state.target.resolution = undefined;
    if (state.target.commit === commit) state.target.conflicts = files;
  },

  'target-followed': (state, { commit }) => {
    if (passesEveryGate(state)) state.remote.due = commit;
    state.target = { name: state.target.name, commit, accepted: commit, relation: 'on-line' };
  },

  'target-held': (state, { commit, reason }) => {
    state.target.held = { commit, reason };
  },
} satisfies Partial<Reducers>;

export function joinLine(state: MutableState, point: Point): void {
  dropCandidates(state, 0);
  if (isGreen(state, state.line)) state.repair.lastGreenCommit = state.line.commit;
  if (point.key !== state.line.key) state.gates.regression.landingsSince += 1;
  state.line = { ...state.line, ...point, isJoin: true, move: undefined };
  // The target and the remote may share the conflicting commits, so try both joins again.
  state.target.conflicts = undefined;
  state.remote.conflicts = undefined;
}

/** Ends a landing or join that did not happen. An item that left the plan meanwhile can now be withdrawn. */
export function abandonMove(state: MutableState): void {
  state.line.move = undefined;
  // These candidates were spared only because they were landing.
  if (openReset(state) || isRegressionSuspected(state)) dropCandidates(state, 0);
  for (const itemState of state.plan.items.values()) if (itemState.isWithdrawn) withdraw(state, itemState);
}

function takeLanded(state: MutableState, landing: Landing): QueueEntry[] {
  const count = landing.entries.length;
  if (state.queue.chain[count - 1]?.commit === landing.point.commit) {
    const landed = state.queue.chain.splice(0, count);
    const commits = new Set(landed.map((candidate) => candidate.commit));
    for (const { conflict } of state.queue.waiting)
      if (conflict && commits.has(conflict.onto)) conflict.isCertain = true;
    return landed.map((candidate) => candidate.entry);
  }
  // The chain is not the one that landed: it changed meanwhile, or git told us of the landing after a crash.
  dropCandidates(state, 0);
  const items = new Set(landing.items.map(({ item }) => item));
  return removeEntries(state, (entry) =>
    entry.kind === 'item' ? items.has(entry.attempt.item) : landing.entries.includes(entry.id),
  );
}
