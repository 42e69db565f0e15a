import { listOf } from '../../base/text.js';
import type { Event } from '../events.js';
import type { Point } from '../green-line/events.js';
import type { State } from '../state.js';
import type { GateFailure } from './events.js';
import { startGate } from './start.js';

/** What the checkout in which a tree passed had kept from earlier trees. */
export function reusedFor({ gates }: State, { key }: Point): readonly string[] {
  const verdict = gates.verdicts.get(key);
  return (verdict?.isGreen && verdict.reused) || [];
}

/** A cache may be wrong, so a run that relied on one is achieved only once its tip has passed without any. */
export function checkFreshCheckout(state: State): Event[] | undefined {
  return reusedFor(state, state.line).length > 0 ? startGate(state, 'fresh', state.line, []) : undefined;
}

/** For a tree that passed in a reused checkout, and has failed in a brand-new one. */
export function explainDisagreement(failure: GateFailure, reused: readonly string[]): string {
  const caches = reused.filter((name) => name !== REUSED_SETUP);
  const causes = [
    ...(caches.length < reused.length
      ? ['the set-up depends on a file that it was not seen to read (add it to `setup.inputs`)']
      : []),
    ...(caches.length > 0 && !failure.inSetup
      ? [`${listOf(caches)} is stale (take it out of \`keep\`)`]
      : []),
  ];
  return `${failure.reason} in a brand-new checkout, though it passed in a reused one. Likely cause: ${causes.join(', or ') || `${listOf(caches)} held something that the set-up needs`}`;
}

/** Among the paths in a verdict's `reused`, this stands for the outputs of an earlier set-up. No path starts so. */
export const REUSED_SETUP = '/set-up';
