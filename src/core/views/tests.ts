import { plural } from '../../base/text.js';
import type { State } from '../state.js';

/** The flaky tests and gates, this run's first, and then by their rate. */
export function flakeRows({ flaky }: State): { name: string; rate: string; isInThisRun: boolean }[] {
  return [...flaky.flakes]
    .map(([id, { gate, test, failures, runs }]) => ({
      name: test === undefined ? gate : `${test} (${gate})`,
      share: failures / runs,
      rate: `failed ${failures} of ${plural(runs, 'run')} (${Math.max(Math.round((100 * failures) / runs), 1)}%)`,
      isInThisRun: flaky.seenInRun.has(id),
    }))
    .sort((a, b) => Number(b.isInThisRun) - Number(a.isInThisRun) || b.share - a.share);
}

/** The tests that were let fail at the start, and whether each has begun to pass. */
export function knownFailureRows({ gates }: State): { name: string; isFixed: boolean }[] {
  return [...gates.firstKnownFailures]
    .flatMap(([gate, tests]) => {
      const failing = new Set(gates.knownFailures?.get(gate));
      return tests.map((test) => ({ name: `${test} (${gate})`, isFixed: !failing.has(test) }));
    })
    .sort((a, b) => Number(a.isFixed) - Number(b.isFixed));
}
