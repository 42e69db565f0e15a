import { listOf, plural } from '../base/text.js';
import { describeFinding } from '../core/attempts/findings.js';
import type { EventOf, Recorded } from '../core/events.js';
import { onHost } from '../core/hosts/placement.js';
import { describeOutage } from '../core/outage/describe.js';
import type { State } from '../core/state.js';
import { shortId } from './figures.js';

/** A line of progress for an event of the gates or the merge queue. */
export function describeGateEvent(event: Recorded, state: State): string | undefined {
  switch (event.type) {
    case 'gate-started':
      if (state.policy.isUngated && event.purpose !== 'goal' && event.purpose !== 'regression')
        return undefined;
      return `${onHost(`Gate run ${event.gate}`, event.host)}: ${describeGate(event)}`;
    case 'gate-ended':
      return describeResult(event, state);
    case 'narrow-run-started':
      // A suspect's repeats would fill the screen.
      if (event.suspect !== undefined) return undefined;
      return `Narrow run ${event.gate}: ${plural(event.only.tests.length, 'failing test')}, at ${shortId(event.point.commit)}`;
    case 'gate-flaky': {
      const what = event.tests
        ? `the test ${listOf(
            event.tests.map((test) => `"${test}"`),
            1,
          )}`
        : `gate ${event.name}`;
      return `Warning: ${what} is flaky: it failed, then passed on the same tree (${shortId(event.commit)})`;
    }
    case 'suspects-held':
      return `Checking ${listOf(
        event.suspects.map(({ item }) => item ?? 'an addition to the plan or signs'),
        8,
      )} apart from the queue`;
    case 'suspect-cleared':
      return event.item && `${event.item}: passes by itself, and joins the queue`;
    case 'entry-refused': {
      const verb = event.clash === undefined ? 'sent back' : 'to be redone, at no cost in attempts';
      return `${event.item ?? 'An addition to the plan or signs'}: ${verb}: ${event.setback.reason}`;
    }
    case 'tests-vanished':
      return `Warning: ${event.item}: ${listOf(event.findings.map(describeFinding), 1)}`;
    case 'outage-started':
      return `Outage: ${describeOutage(state)?.reason}. No item is charged, and no new work starts until it passes`;
    case 'outage-ended':
      return 'The outage is over';
    default:
      return undefined;
  }
}

function describeGate({ purpose, items, point }: EventOf<'gate-started'>): string {
  const what = items.length > 0 ? listOf(items, 5) : `the green line at ${shortId(point.commit)}`;
  switch (purpose) {
    case 'goal':
      return 'goal.until';
    case 'regression':
      return `the regression check, on ${what}`;
    case 'fresh':
      return `${what} once more, in a brand-new checkout`;
    case 'retest':
      return `${what} again, in case the gate is flaky`;
    case 'regression-control':
      return `the regression check again, on ${what}, to see whether it fails with no change`;
    case 'control':
      return `${what} again, to see whether it fails with no change`;
    case 'suspect':
      return `${what} by itself`;
    case 'bisect':
    case 'search':
      return `bisecting, ${what}`;
    default:
      return what;
  }
}

function describeResult({ gate, result }: EventOf<'gate-ended'>, state: State): string | undefined {
  if (result.verdict === 'red') return `Gate run ${gate} is red: ${result.failure.reason}`;
  if (result.verdict === 'cancelled') return undefined;
  if (result.excused)
    return `Gate run ${gate}: ${listOf(result.excused)} is still red, and part of the goal until it passes`;
  const known = result.failing?.flatMap(({ tests }) => tests);
  if (known && state.attempts.lastId === 0)
    return `Gate run ${gate}: ${plural(known.length, 'known failure')}: ${listOf(known)}`;
  return result.skipped && `Gate run ${gate} skipped ${listOf(result.skipped)}, whose paths have not changed`;
}
