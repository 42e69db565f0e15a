import { z } from 'zod';
import { groupBy } from '../../base/group-by.js';
import { listOf, oneLine, plural } from '../../base/text.js';
import type { Finding } from '../attempts/findings.js';
import type { Stored } from '../define-event.js';
import type { Event } from '../events.js';
import type { FailedTest } from '../gates/events.js';
import { effectiveItem } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import { hintedBy } from './hints.js';

const MAX_FINDINGS_PER_ITEM = 20;

const namedTestSchema = z.object({
  name: z.string(),
  file: z.string().optional(),
  status: z.enum(['passed', 'failed', 'skipped']),
});

export const testListSchema = z.object({
  gate: z.string(),
  passed: z.number(),
  skipped: z.number(),
  /** Absent where the runner only counts the tests that pass. */
  tests: z.array(namedTestSchema).optional(),
});

/** What one gate's runner said that it ran. */
export type TestList = Stored<typeof testListSchema>;

interface Loss {
  test?: FailedTest;
  message: string;
}

/** What passed in `before` and does not run in `after`. With `isPartial`, the gate may have left whole files out. */
export function lostTests(before: TestList, after: TestList | undefined, isPartial: boolean): Loss[] {
  const { gate } = before;
  if (before.tests && after?.tests) {
    const now = statusByName(before.tests, after.tests);
    const files = new Set(after.tests.map(({ file }) => file));
    return before.tests.flatMap((test) => {
      const status = now.get(test.name);
      const wasLeftOut =
        isPartial && status === undefined && (test.file === undefined || !files.has(test.file));
      if (test.status !== 'passed' || (status && status !== 'skipped') || wasLeftOut) return [];
      return {
        test,
        message: `the test "${oneLine(test.name)}" ${status ? 'is now skipped' : 'no longer runs'}`,
      };
    });
  }
  if (isPartial) return [];
  const fewer = before.passed - (after?.passed ?? 0);
  const skipped = (after?.skipped ?? 0) - before.skipped;
  if (fewer > 0)
    return [
      {
        message: `gate ${gate} ran ${plural(before.passed, 'passing test')} before, and now runs ${after ? after.passed : 'none that can be read'}`,
      },
    ];
  return skipped > 0 ? [{ message: `gate ${gate} skips ${plural(skipped, 'more test')} than before` }] : [];
}

type NamedTests = NonNullable<TestList['tests']>;

/** Some projects put a random number or the time in a test's name. */
const CHANGING_PART = /\d+(?:[.:e-]+\d+)+|\d{4,}|\b(?=[a-f]*\d)[\da-f]{8,}\b/g;

/** What became of each earlier test. One that is gone is matched with a new one that differs only in a changing part. */
function statusByName(before: NamedTests, after: NamedTests): Map<string, NamedTests[number]['status']> {
  const shapeOf = ({ name }: NamedTests[number]): string => name.replace(CHANGING_PART, '#');
  const statuses = new Map(after.map(({ name, status }) => [name, status]));
  const earlier = new Set(before.map(({ name }) => name));
  const added = groupBy(
    after.filter(({ name }) => !earlier.has(name)),
    shapeOf,
  );
  for (const test of before) {
    const successor = statuses.has(test.name) ? undefined : added.get(shapeOf(test))?.pop();
    if (successor) statuses.set(test.name, successor.status);
  }
  return statuses;
}

/** The losses as findings on the items that landed together, each on the item that it points to. */
export function reportLostTests(
  state: State,
  losses: readonly Loss[],
  landed: readonly ItemState[],
  allowed: readonly string[],
): Event[] {
  const attempts = landed.flatMap(({ attempts }) => attempts.at(-1) ?? []).filter(({ work }) => work);
  const byItem = new Map<string, Finding[]>();
  for (const { test, message } of losses) {
    const hinted = test ? hintedBy(state, test, attempts) : [];
    const owners = (hinted.length > 0 ? hinted : attempts).map(({ item }) => item);
    const [item] = owners;
    const isAllowed = (itemState: ItemState): boolean =>
      [...allowed, ...effectiveItem(itemState).allow, ...itemState.allowed].includes('test-removal');
    if (item === undefined || landed.some((each) => owners.includes(each.item.id) && isAllowed(each)))
      continue;
    const doubt = owners.length > 1 ? `, since ${listOf(owners, 8)} landed together` : '';
    const findings = byItem.get(item) ?? [];
    findings.push({
      rule: 'test-removal',
      path: test?.file ?? '.',
      message: message + doubt,
      isCertain: false,
    });
    byItem.set(item, findings);
  }
  return [...byItem].map(([item, findings]) => ({
    type: 'tests-vanished',
    item,
    findings: shortened(findings),
  }));
}

function shortened(findings: Finding[]): Finding[] {
  const rest = findings.length - MAX_FINDINGS_PER_ITEM;
  if (rest <= 0) return findings;
  const message = `${plural(rest, 'more test')} vanished`;
  return [
    ...findings.slice(0, MAX_FINDINGS_PER_ITEM),
    { rule: 'test-removal', path: '.', message, isCertain: false },
  ];
}

/** The list, with the files that a partial run did run as they are now. */
export function withPartialRun(list: TestList, run: TestList | undefined): TestList {
  if (!list.tests || !run?.tests) return list;
  const names = new Set(run.tests.map(({ name }) => name));
  const files = new Set(run.tests.flatMap(({ file }) => file ?? []));
  const others = list.tests.filter(
    ({ name, file }) => !names.has(name) && (file === undefined || !files.has(file)),
  );
  const tests = [...others, ...run.tests];
  const count = (status: string): number => tests.filter((test) => test.status === status).length;
  return { gate: list.gate, passed: count('passed'), skipped: count('skipped'), tests };
}
