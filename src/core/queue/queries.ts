import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { Point } from '../green-line/events.js';
import type { State } from '../state.js';
import type { QueueEntry } from './state.js';

export function itemOf(entry: QueueEntry): string | undefined {
  return entry.kind === 'item' ? entry.attempt.item : undefined;
}

export function chainTip(state: State): Point {
  return state.queue.chain.at(-1) ?? state.line;
}

export function isBuildable({ conflict, suspicion }: DeepReadonly<QueueEntry>): boolean {
  return !conflict && !suspicion;
}
