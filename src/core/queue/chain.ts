import type { GateFailure } from '../gates/events.js';
import type { MutableState } from '../state.js';
import type { QueueEntry } from './state.js';

/** Sends the candidates from `index` on back to wait: what they were built on is gone. */
export function dropCandidates(state: MutableState, index: number): void {
  const dropped = state.queue.chain.splice(index);
  state.queue.waiting.unshift(...dropped.map((candidate) => candidate.entry));
  const remaining = new Set(state.queue.chain.map((candidate) => candidate.commit));
  for (const entry of state.queue.waiting) {
    if (entry.conflict?.isCertain === false && !remaining.has(entry.conflict.onto))
      entry.conflict = undefined;
  }
}

/** Takes the entries that match out of the merge queue, wherever they are in it. */
export function removeEntries(state: MutableState, matches: (entry: QueueEntry) => boolean): QueueEntry[] {
  const first = state.queue.chain.findIndex((candidate) => matches(candidate.entry));
  if (first !== -1) dropCandidates(state, first);
  const removed = state.queue.waiting.filter(matches);
  if (removed.length > 0) state.queue.waiting = state.queue.waiting.filter((entry) => !matches(entry));
  return removed;
}

export function removeItemEntry(state: MutableState, id: string): void {
  removeEntries(state, (entry) => entry.kind === 'item' && entry.attempt.item === id);
}

/** Sends every candidate back to wait, except those that are landing already. */
export function dropUnlanding(state: MutableState): void {
  const { move } = state.line;
  dropCandidates(state, move?.kind === 'landing' ? move.landing.entries.length : 0);
}

/** After a batch has passed, or has ended in `failure`. */
export function adjustBatches({ queue, policy }: MutableState, failure: GateFailure | undefined): void {
  if (!failure) {
    queue.window = Math.min(queue.window * 2, policy.batch);
    if (queue.greenStreak !== undefined) queue.greenStreak += 1;
    return;
  }
  // Named tests lead to all of a batch's culprits at once, so only a bisection gains from smaller batches.
  if (failure.tests) queue.greenStreak = 0;
  else queue.window = Math.ceil(queue.window / 2);
}
