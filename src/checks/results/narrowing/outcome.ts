import { groupBy } from '../../../base/group-by.js';
import { parseSelector } from '../selector.js';
import { withoutRepeatNumber } from '../test-names.js';
import type { TestCase, TestResults } from '../test-results.js';

export type NarrowOutcome = 'passed' | 'failed' | 'not-run';

/** What became of each of `tests`, by name. Most runners pass when nothing matched, so a pass must be seen. */
export function outcomeOfNarrowRun(
  results: TestResults | undefined,
  tests: readonly TestCase[],
): Map<string, NarrowOutcome> {
  const ran = (results?.tests ?? []).filter(({ status }) => status !== 'skipped');
  // Tests of one name are numbered anew in a run that leaves some of them out.
  const byName = groupBy(ran, ({ name }) => withoutRepeatNumber(name));
  const outcomeOf = (test: TestCase): NarrowOutcome => {
    const name = withoutRepeatNumber(test.name);
    const namesakes = (byName.get(name) ?? []).filter(
      ({ file }) => !file || !test.file || file === test.file,
    );
    if (namesakes.length > 0)
      return namesakes.some(({ status }) => status === 'failed') ? 'failed' : 'passed';
    return ran.some((other) => isInside(other, test, name)) ? 'passed' : 'not-run';
  };
  return new Map(tests.map((test) => [test.name, outcomeOf(test)]));
}

/** A file that failed to load, or a suite whose hook failed, is no test once it works. The tests in it show that. */
function isInside(other: TestCase, test: TestCase, name: string): boolean {
  if (other.name.startsWith(name) && /^( > |::)/.test(other.name.slice(name.length))) return true;
  // Some runners name no file for a test that passed.
  return (
    `/${test.file}`.endsWith(`/${name}`) &&
    other.file === undefined &&
    parseSelector(test.selector)?.titles.length === 0
  );
}
