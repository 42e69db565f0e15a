import { type Remedy, remedyOf } from '../run/remedy.js';
import type { Drift, Signal } from './events.js';

const RESPONSES: Record<Drift['response'], string> = {
  fix: 'have one item fix it',
  regenerate: 'regenerate the plan',
  reset: 'revert it and what was built on it',
};

const byHand = (remedy: string): Remedy => ({ remedy, commands: [] });
const readLogs = (advice: string, item: string): Remedy =>
  remedyOf([['supervise', 'logs', item]], (line) => `${advice}: ${line}`);

/** `item` is the first item that showed the signal. */
const REMEDIES: Record<Signal, (item: string) => Remedy> = {
  sameFailure: (item) => readLogs('Mend their common cause. It shows in', item),
  stalled: (item) => readLogs('See whether the items are too big or the gates too strict', item),
  parked: (item) => readLogs('See whether the plan still fits the code', item),
  goal: () => byHand('Plan what the goal still lacks.'),
  specs: () => byHand('Check the plan against the new specs.'),
  undo: () => byHand('Two items want opposite things. Decide which is right.'),
  followUps: () => byHand('Prune the follow-ups at the end of the plan.'),
  redLine: () => remedyOf([['supervise', 'reset']], (line) => `Commit a fix, or go back with: ${line}`),
  review: () =>
    remedyOf(
      [['supervise', 'reset']],
      (line) => `Read the latest landings, and go back with \`${line}\` if the reviewer is right.`,
    ),
};

/** What the user should do about a drift. Undefined once the fleet responds to it, or it is dismissed. */
export function driftRemedy({ status, signal, response, items }: Drift): Remedy | undefined {
  if (status === 'asking')
    return remedyOf(
      [['supervise', 'approve']],
      (line) => `To ${RESPONSES[response]}: ${line}. To leave it: supervise dismiss`,
    );
  return status === 'reported' ? REMEDIES[signal](items[0] ?? 'ITEM') : undefined;
}
