import type { ItemState } from '../plan/state.js';
import { openReset } from '../repair/queries.js';
import { whyTargetIsBlocked } from '../run/blockers.js';
import type { End } from '../run/events.js';
import { formatCommand, itemCommand, type Remedy, remedyOf } from '../run/remedy.js';
import type { State } from '../state.js';

/** How the last reset stands. */
export type ResetOutcome =
  | { kind: 'skipped' }
  | { kind: 'landed'; targetBlocker?: End }
  | ({ kind: 'pending'; reason: string } & Remedy);

export function resetOutcome(state: State): ResetOutcome {
  const reset = openReset(state);
  if (reset) {
    const { paused, ended } = state.run;
    const reason = reset.parked?.reason ?? paused?.reason ?? ended?.reason ?? 'the run stopped';
    return { kind: 'pending', reason, ...resetRemedy(reset) };
  }
  // A reset's item leaves the plan when it lands.
  if (state.plan.items.has(state.repair.resetItem ?? '')) return { kind: 'skipped' };
  return { kind: 'landed', targetBlocker: whyTargetIsBlocked(state) };
}

/** Whether the live run will get further with the reset by itself. */
export function isResetProgressing(state: State): boolean {
  if (state.run.paused) return false;
  const reset = openReset(state);
  return reset ? reset.status !== 'parked' : hasUnwrittenUnticks(state) && !whyTargetIsBlocked(state);
}

/** Whether items that a reset reopened are still ticked in the user's plan file. */
export function hasUnwrittenUnticks({ plan }: State): boolean {
  return [...plan.changes.values()].some(({ untick }) => untick.length > 0);
}

function resetRemedy({ item, parked, conflict }: ItemState): Remedy {
  if (!parked) return { remedy: 'it lands when the run goes on', commands: [] };
  if (!conflict) return remedyOf([itemCommand('skip', item.id)], (line) => `${line}, to drop it`);
  const commands = [itemCommand('resolve', item.id), ['supervise', 'reset']];
  return { remedy: commands.map(formatCommand).join(', then '), commands };
}
