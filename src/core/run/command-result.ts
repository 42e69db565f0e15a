import { UserError } from '../../base/user-error.js';
import type { Event } from '../events.js';
import { isLanding } from '../green-line/queries.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import { formatCommand, itemCommand } from './remedy.js';

export interface CommandResult {
  events: Event[];
  reply: string;
}

export function wrongStatusError({ item, status }: ItemState, remedy: string): UserError {
  return new UserError(`${item.id} is ${status}`, remedy);
}

export function requireNotLanding(state: State, id: string): void {
  if (isLanding(state, id))
    throw new UserError(`${id} is landing`, `To undo it: ${formatCommand(itemCommand('revert', id))}`);
}
