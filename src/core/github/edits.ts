import type { Event } from '../events.js';
import { isLanding } from '../green-line/queries.js';
import { MAX_TEXT_CHARACTERS, tell } from '../owner/commands.js';
import type { Item } from '../plan/item.js';
import type { ItemState } from '../plan/state.js';
import { formatCommand, itemCommand } from '../run/remedy.js';
import type { State } from '../state.js';

const EDITED = 'its issue was edited';

/**
 * A commit closes the issue as it now reads, so work that was begun on `was` hears of the change. New comments become a
 * note. After an edit the work goes back to an agent at no charge, though only so often.
 */
export function followIssueChange(state: State, was: Item): Event[] {
  const itemState = state.plan.items.get(was.id);
  if (!itemState || !isInProgress(itemState)) return [];
  const { id, title, detail } = itemState.item;
  if (title === was.title && detail === was.detail) return [];
  const isAddition = title === was.title && detail.startsWith(was.detail);
  const mayRestart = !isAddition && itemState.attempts.length <= state.policy.limits.attempts;
  const attempt = itemState.attempts.at(-1);
  const isAtWork = itemState.status === 'running' && attempt?.kind === 'work';

  if (isAtWork && mayRestart)
    return [{ type: 'attempt-cancelled', attempt: attempt.id, reason: EDITED, charged: false }];
  if (isAtWork && attempt.phase !== 'checks') {
    const news = isAddition ? detail.slice(was.detail.length).trim() : `${title}\n\n${detail}`;
    return tell(itemState, `New on the issue:\n\n${news}`.slice(0, MAX_TEXT_CHARACTERS)).events;
  }
  if (mayRestart && itemState.status !== 'running' && !isLanding(state, id))
    return [{ type: 'work-rejected', item: id, text: 'The issue was edited. Do what it now asks.' }];
  const remedy = formatCommand(itemCommand('diff', id));
  const text = `${id}: its issue changed after its agent had finished. Check its work: ${remedy}`;
  return [{ type: 'notice', level: 'warning', text }];
}

function isInProgress({ item, status, parked, isTaken, attempts }: ItemState): boolean {
  const isRunning = status === 'running' && !attempts.at(-1)?.cancelled;
  return (
    item.issue !== undefined && !isTaken && (isRunning || status === 'queued' || parked?.kind === 'held')
  );
}
