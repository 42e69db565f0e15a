// The commands with which the user works on one item beside the fleet.

import { cutAtWord, oneLine, stripControlCodes, toSingleLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Attempt } from '../attempts/state.js';
import type { Event } from '../events.js';
import { isIssuePlan } from '../github/plan-name.js';
import { describeSource } from '../mission/mission.js';
import type { Item } from '../plan/item.js';
import { freeId, newItem, slug } from '../plan/item.js';
import type { ItemState } from '../plan/state.js';
import type { CommandResult } from '../run/command-result.js';
import { requireNotLanding, wrongStatusError } from '../run/command-result.js';
import type { CommandLine } from '../run/remedy.js';
import { formatCommand, itemCommand } from '../run/remedy.js';
import type { State } from '../state.js';
import type { Submission } from './events.js';

export const MAX_TEXT_CHARACTERS = 20_000;
const MAX_TITLE_CHARACTERS = 200;

export function tell(itemState: ItemState, text: string, { isAlive = true } = {}): CommandResult {
  const { id } = itemState.item;
  requireText(text, 'note', itemCommand('tell', id, 'Keep the old API'));
  if (itemState.status === 'landed')
    throw wrongStatusError(itemState, 'Add an item for further work: supervise add TEXT');
  const told: Event = { type: 'item-told', item: id, text };
  const attempt = itemState.attempts.at(-1);
  const running = attempt?.kind === 'work' && !attempt.outcome && !attempt.cancelled ? attempt : undefined;
  if (running?.phase === 'checks' || itemState.status === 'queued' || itemState.parked?.kind === 'held') {
    const sendBack = formatCommand(itemCommand('reject', id, 'TEXT'));
    return {
      events: [told],
      reply: `The agent on ${id} has finished, so your note waits for a next attempt. To ask for one, once it is queued: ${sendBack}`,
    };
  }
  if (!running || !isAlive) return { events: [told], reply: `The next attempt at ${id} gets your note.` };
  const obstacle = whyNoteCannotReach(running);
  if (obstacle === undefined)
    return {
      events: [told],
      reply:
        running.phase === 'agent' && !running.agent
          ? `Your note is in the inbox of the command that works on ${id}.`
          : `The agent on ${id} gets your note ${running.agent?.cli === 'acp' ? 'as soon as no tool call is running' : 'before its next request'}.`,
    };
  return {
    events: [
      told,
      {
        type: 'attempt-cancelled',
        attempt: running.id,
        reason: 'it starts again with your note',
        charged: false,
      },
    ],
    reply: `${obstacle}, so ${id} starts again with your note. Its work is kept, and no attempt is charged.`,
  };
}

function whyNoteCannotReach({ host, agent }: Attempt): string | undefined {
  if (host !== undefined) return `A running agent on ${host} cannot be sent a message`;
  return agent?.takesNotes === false ? `${agent.cli} cannot be sent a message in this project` : undefined;
}

export function take(state: State, itemState: ItemState): CommandResult {
  const { id } = itemState.item;
  if (itemState.status === 'landed')
    throw wrongStatusError(itemState, `To reopen it: ${formatCommand(itemCommand('revert', id))}`);
  if (itemState.reset)
    throw new UserError(
      `${id} is a revert, which takes no work by hand`,
      'See what it needs with: supervise status',
    );
  requireNotLanding(state, id);
  const reason = 'you took it, and the fleet leaves it to you';
  return {
    events:
      itemState.parked?.kind === 'taken' ? [] : [{ type: 'item-parked', item: id, kind: 'taken', reason }],
    reply: `${id} is yours.`,
  };
}

export function submit(itemState: ItemState, submission: Submission): CommandResult {
  const { id } = itemState.item;
  if (itemState.status !== 'parked' || !itemState.isTaken)
    throw wrongStatusError(
      itemState,
      `Only an item that you hold can be submitted. To take it: ${formatCommand(itemCommand('take', id))}`,
    );
  return {
    events: [{ type: 'work-submitted', item: id, submission }],
    reply: `Your work on ${id} goes on to the checks.`,
  };
}

export function accept(itemState: ItemState): CommandResult {
  const { id } = itemState.item;
  if (itemState.parked?.kind !== 'held')
    throw wrongStatusError(itemState, 'Only work that --hold keeps waiting can be accepted.');
  return { events: [{ type: 'work-accepted', item: id }], reply: `Accepted. ${id} goes on to land.` };
}

export function reject(state: State, itemState: ItemState, text: string): CommandResult {
  const { id } = itemState.item;
  requireText(text, 'reason', itemCommand('reject', id, 'Add a test for the empty list'));
  if (itemState.reset || (itemState.parked?.kind !== 'held' && itemState.status !== 'queued'))
    throw wrongStatusError(itemState, 'Only work that is held or queued can be rejected.');
  requireNotLanding(state, id);
  return {
    events: [{ type: 'work-rejected', item: id, text }],
    reply: `${id} goes back to an agent, with its work and your words.`,
  };
}

export function add(state: State, text: string): CommandResult {
  const { mission } = state;
  if (mission?.kind === 'loop' || mission?.kind === 'gauntlet')
    throw new UserError(
      `this run works on ${describeSource(state)}, which has no plan to add to`,
      'Edit its file, or steer it with: supervise sign TEXT',
    );
  const item = itemFromText(text, state.plan.items);
  refuseDuplicate(
    item,
    [...state.plan.backlog].map(({ item }) => item),
  );
  const note = isIssuePlan(state.plan.path) ? ' It belongs to this run, and no issue is opened for it.' : '';
  return {
    events: [{ type: 'items-added', origin: 'user', items: [item] }],
    reply: `Added ${item.id}.${note}`,
  };
}

/** Two agents would do the same work, and then conflict. */
export function refuseDuplicate({ title, detail }: Item, open: readonly Item[]): void {
  const same = open.find(
    (other) => other.title === title && toSingleLine(other.detail) === toSingleLine(detail),
  );
  if (same)
    throw new UserError(
      `${same.id} already asks for this, and is not done`,
      `To say more about it: ${formatCommand(itemCommand('tell', same.id, 'TEXT'))}`,
    );
}

/** The first line is the title, and the rest the detail. */
export function itemFromText(text: string, taken: { has(id: string): boolean }): Item {
  requireText(text, 'text', ['supervise', 'add', 'Parse dates without a year']);
  const clean = stripControlCodes(text).trim();
  const [first = '', ...rest] = clean.split('\n');
  const title = cutAtWord(toSingleLine(first), MAX_TITLE_CHARACTERS);
  const detail = title === toSingleLine(first) ? rest.join('\n').trim() : clean;
  return newItem({ id: freeId(slug(title), taken), title, detail });
}

function requireText(text: string, what: string, example: CommandLine): void {
  if (oneLine(text) === '')
    throw new UserError(`the ${what} is empty`, `For example: ${formatCommand(example)}`);
  if (text.length > MAX_TEXT_CHARACTERS)
    throw new UserError(
      `the ${what} is longer than ${MAX_TEXT_CHARACTERS} characters`,
      'Put it in a file in the repository, and name that file.',
    );
}
