import { listOf, oneLine } from '../../base/text.js';
import type { Event } from '../events.js';
import { freeId, newItem } from '../plan/item.js';
import { addSign } from '../plan/signs.js';
import { openReset } from '../repair/queries.js';
import { requestReset, withDependants } from '../repair/reset.js';
import type { State } from '../state.js';
import type { Drift } from './events.js';
import { headline } from './fingerprint.js';
import { detectDrift, driftNoticed } from './signals.js';

/** Detects drift, and starts a shared fix or a reset. The scheduler's rules regenerate the plan. */
export function decideDrift(state: State): Event[] {
  if (state.run.ending) return [];
  const latecomers = holdLateFailures(state);
  if (latecomers.length > 0) return latecomers;

  for (const drift of state.drift.noticed) {
    if (drift.status !== 'pending') continue;
    if (drift.response === 'fix') return addSharedFix(state, drift);
    if (drift.response === 'reset' && !openReset(state)) return reset(state, drift);
  }
  const finding = detectDrift(state);
  return finding ? [driftNoticed(state, finding)] : [];
}

/** Adds one item to fix a shared failure, and holds the rest: agents that all fix one bug overwrite each other. */
function addSharedFix(state: State, drift: Drift): Event[] {
  const { items, fingerprint = '', evidence = '' } = drift;
  const symptom = oneLine(headline(drift), 120);
  const fix = newItem({
    id: freeId('fix-shared-failure', state.plan.items),
    title: `Fix the failure that several items share: ${symptom}`,
    detail: `${listOf(items, 10)} all fail as below, and wait for you. Mend the common cause, and leave their own work to them.\n\n${evidence}`,
  });
  return [
    { type: 'items-added', origin: 'shared-fix', items: [fix] },
    { type: 'items-held', items, fix: fix.id, fingerprint },
    ...addSign(state, {
      text: `Check your work against this failure, which others met: ${symptom}`,
      reason: `${listOf(items)} failed so`,
    }),
    { type: 'drift-settled', drift: drift.id, status: 'handled', note: `they wait for ${fix.id}` },
  ];
}

/** Also holds the items whose attempts were running when the fix was added, and then met the same failure. */
function holdLateFailures({ drift, plan }: State): Event[] {
  for (const [fingerprint, common] of drift.tallies.failures) {
    const fix = plan.items.get(common.fix ?? '');
    if (fix && fix.status !== 'landed' && fix.status !== 'skipped' && common.items.size > 0) {
      return [{ type: 'items-held', items: [...common.items], fix: fix.item.id, fingerprint }];
    }
  }
  return [];
}

function reset(state: State, { id: drift, items, reason }: Drift): Event[] {
  const reverts = withDependants(state, items);
  if (reverts.length === 0)
    return [{ type: 'drift-settled', drift, status: 'handled', note: 'nothing was left to revert' }];
  const note = `reverting ${listOf(reverts.map(({ item }) => item))}`;
  return [requestReset(state, reverts, reason), { type: 'drift-settled', drift, status: 'handled', note }];
}
