import type { MutableState } from '../state.js';
import type { PlanChange } from './state.js';

export const NO_CHANGE: PlanChange = {
  id: '',
  subject: '',
  add: [],
  replace: [],
  remove: [],
  untick: [],
  signs: [],
  hasLanded: false,
};

/** Keeps a change to the plan or the signs until the user's files hold it, and sends it through the merge queue. */
export function queueChange(
  state: MutableState,
  fields: Pick<PlanChange, 'subject'> & Partial<PlanChange>,
): void {
  state.plan.lastChange += 1;
  const id = `change-${state.plan.lastChange}`;
  const change = { ...NO_CHANGE, id, ...fields };
  state.plan.changes.set(id, change);
  if (!change.hasLanded) state.queue.waiting.push({ id, kind: 'plan-change', change });
}
