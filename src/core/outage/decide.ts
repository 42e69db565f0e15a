import type { Event } from '../events.js';
import { repeatsForKnownFlake } from '../flaky/rules.js';
import { isHealthy } from '../green-line/queries.js';
import { fixItem } from '../repair/decide.js';
import { openFix } from '../repair/queries.js';
import { backoffMs } from '../run/backoff.js';
import { aliveMs } from '../run/clock.js';
import type { State } from '../state.js';
import { startControl } from './control.js';
import { isParkedInDoubt } from './refund.js';
import { awaitsServiceControl } from './services.js';
import type { Outage } from './state.js';

/** Declares an outage once the controls keep failing, and tries again with back-off until one passes. */
export function decideOutage(state: State, now: number): Event[] {
  const { current, failedControl } = state.outage;
  if (awaitsServiceControl(state) && !state.run.ending) return startControl(state);
  if (!failedControl) return current ? [{ type: 'outage-ended' }] : checkBeforeGivingUp(state);
  if (state.run.ending?.state === 'stopped') return [];
  const { failure, reds, endedAt, isRegression } = failedControl;
  if (!current) {
    const isConfirmed = reds > (repeatsForKnownFlake(state, failure) ?? 1);
    return isConfirmed ? [{ type: 'outage-started', failure }] : startControl(state, isRegression);
  }
  if (state.run.ending || state.policy.isResetOnly) return [];
  if (isFixDue(state, current, now)) {
    const verify = isRegression ? state.policy.regression?.run : undefined;
    return [{ type: 'items-added', origin: 'fix', items: [{ ...fixItem(state, failure), verify }] }];
  }
  return now >= endedAt + backoffMs(state.policy.limits, reds - current.reds + 1)
    ? startControl(state, isRegression)
    : [];
}

/** A failure that does not go away may be in the code after all, such as a test with a date in it. */
function isFixDue(state: State, outage: Outage, now: number): boolean {
  const { outageMs = Number.POSITIVE_INFINITY } = state.policy.limits;
  return aliveMs(state, now) - outage.aliveMs >= outageMs && !outage.failure.inSetup && !openFix(state);
}

/** When every item's `verify` fails, nothing reaches the gates, and only a control can show an outage. */
function checkBeforeGivingUp(state: State): Event[] {
  const isDue = isParkedInDoubt(state) && isHealthy(state) && !state.policy.isUngated && !state.run.ending;
  return isDue && state.gates.running.size === 0 ? startControl(state) : [];
}
