/** The longest cycle looked for, in tool calls. */
const MAX_PERIOD = 4;

const DATE_OR_TIME = /\b\d{4}-\d\d-\d\d(?:T|\b)|\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?/g;
const DURATION = /\b(?:\d{1,9}(?:\.\d{1,9})? ?(?:[nuµm]?s|secs?|seconds?|m|mins?|minutes?|h)){1,3}\b/g;
const LABELLED_DURATION = /\b(duration(?:_ms)?|elapsed)["\s:=]{1,4}[\d.]{1,20}/gi;

/** One finished tool call. */
export interface FinishedCall {
  name: string;
  input: string;
  output: string;
}

export interface Repetition {
  /** The latest steps, newest first. */
  recent: string[];
  /** At index `period - 1`: how many steps in a row equalled the one `period` before. */
  matchCounts: number[];
}

export interface Cycle {
  /** Steps in one round. */
  period: number;
  /** Whole rounds so far, at least 2. */
  rounds: number;
}

export const NO_REPETITION: Repetition = { recent: [], matchCounts: Array(MAX_PERIOD).fill(0) };

export function addStep({ recent, matchCounts }: Repetition, step: FinishedCall): Repetition {
  const key = JSON.stringify([step.name, step.input, withoutTimes(step.output)]);
  return {
    recent: [key, ...recent].slice(0, MAX_PERIOD),
    matchCounts: matchCounts.map((count, index) => (recent[index] === key ? count + 1 : 0)),
  };
}

/** The cycle that the latest steps go round in. Of several, the one that reaches furthest back. */
export function cycleOf({ matchCounts }: Repetition): Cycle | undefined {
  const [longest] = matchCounts
    .map((count, index) => ({ period: index + 1, steps: count + index + 1 }))
    .filter(({ period, steps }) => steps >= 2 * period)
    .sort((a, b) => b.steps - a.steps);
  return longest && { period: longest.period, rounds: Math.floor(longest.steps / longest.period) };
}

/** Two runs of one failing test differ only in these. Other numbers stay: "3 failed" to "2 failed" is progress. */
function withoutTimes(output: string): string {
  return output.replace(DATE_OR_TIME, '').replace(DURATION, '').replace(LABELLED_DURATION, '$1');
}
