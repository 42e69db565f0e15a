import type { State } from '../state.js';

/** A check may take this many times as long as ever before: the machine is shared, and the project grows. */
const OVERDUE_FACTOR = 3;

export type PassTimes = Pick<State['gates'], 'longestPassMs'>;

/** The time after which a run of these gates may be hung. Undefined until each of them has been timed. */
export function overdueAfterMs(
  times: PassTimes | undefined,
  gates: readonly { name: string }[],
): number | undefined {
  const longest = gates.flatMap(({ name }) => times?.longestPassMs.get(name) ?? []);
  return gates.length > 0 && longest.length === gates.length
    ? OVERDUE_FACTOR * Math.max(...longest)
    : undefined;
}
