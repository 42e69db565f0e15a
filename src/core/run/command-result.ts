import type { Event } from '../events.js';

export interface CommandResult {
  events: Event[];
  reply: string;
}

export function wrongStatusError({ item, status }: ItemState, remedy: string): UserError {
  return new UserError(`${item.id} is ${status}`, remedy);
}

export function requireNotLanding(state: State, id: string): void {
  if (isLanding(state, id)) throw new UserError(`${id} is landing`, `To undo it: ${formatCommand(itemCommand('revert', id))}`);
}
