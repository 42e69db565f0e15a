import { listOf, oneLine, stripControlCodes } from '../../base/text.js';
import type { WorkerAnswer } from '../attempts/worker-answer.js';
import type { Event } from '../events.js';
import type { State } from '../state.js';
import { freeId, type Item, newItem, slug } from './item.js';

const MAX_DETAIL_CHARACTERS = 4000;

export interface FollowUps {
  items: Item[];
  /** Titles that did not fit under `limits.followUps`. */
  dropped: string[];
}

/** The proposals that are new to the plan, as many as the run still has room for. */
export function followUpItems(
  state: State,
  proposed: NonNullable<WorkerAnswer['followUps']>,
  after: string[],
): FollowUps {
  const result: FollowUps = { items: [], dropped: [] };
  if (proposed.length === 0) return result;
  const itemState = [...state.plan.items.values()];
  const titles = new Set(itemState.map(({ item }) => item.title.toLowerCase()));
  const ids = new Set(state.plan.items.keys());
  const room =
    state.policy.limits.followUps - itemState.filter(({ origin }) => origin === 'follow-up').length;

  for (const proposal of proposed) {
    const title = oneLine(proposal.title);
    if (title === '' || titles.has(title.toLowerCase())) continue;
    titles.add(title.toLowerCase());
    if (result.items.length >= room) {
      result.dropped.push(title);
      continue;
    }
    const id = freeId(slug(title), ids);
    ids.add(id);
    const detail = stripControlCodes(proposal.detail ?? '').slice(0, MAX_DETAIL_CHARACTERS);
    result.items.push(newItem({ id, title, detail, after }));
  }
  return result;
}

export function followUpEvents({ items, dropped }: FollowUps, proposer: string): Event[] {
  const events: Event[] = items.length > 0 ? [{ type: 'items-added', origin: 'follow-up', items }] : [];
  if (dropped.length > 0) {
    const text = `${proposer} proposed more than limits.followUps allows. Not added: ${listOf(dropped, 10)}`;
    events.push({ type: 'notice', level: 'warning', text });
  }
  return events;
}
