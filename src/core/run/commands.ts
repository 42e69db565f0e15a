import { z } from 'zod';
import { listOf, oneLine, plural, shellQuote } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { requireAuditRules } from '../attempts/findings.js';
import { type ManualResolution, manualResolutionSchema } from '../conflicts/events.js';
import type { Stored } from '../define-event.js';
import { referenceTo } from '../github/plan-name.js';
import { accept, add, reject, submit, take, tell } from '../owner/commands.js';
import { submissionSchema } from '../owner/events.js';
import type { Sign } from '../plan/events.js';
import { findItem } from '../plan/find-item.js';
import { awaitedDecision, isInPlan, parkedConflict } from '../plan/queries.js';
import { addSign, MAX_SIGNS } from '../plan/signs.js';
import type { ItemState } from '../plan/state.js';
import { unparkCommands } from '../plan/unpark.js';
import { type Reverts, revertsSchema } from '../repair/events.js';
import { openReset } from '../repair/queries.js';
import { requestReset } from '../repair/reset.js';
import type { State } from '../state.js';
import type { CommandResult } from './command-result.js';
import { requireNotLanding, wrongStatusError } from './command-result.js';
import { formatCommand } from './remedy.js';

export const MAX_WORKERS = 256;

const item = z.string();

export const commandSchema = z.discriminatedUnion('name', [
  z.object({ name: z.literal('pause') }),
  z.object({ name: z.literal('resume') }),
  z.object({ name: z.literal('stop') }),
  z.object({ name: z.literal('scale'), workers: z.number() }),
  z.object({ name: z.literal('kill'), item }),
  z.object({ name: z.literal('retry'), item, allow: z.array(z.string()) }),
  z.object({ name: z.literal('retry-all'), allow: z.array(z.string()) }),
  z.object({ name: z.literal('skip'), item }),
  z.object({ name: z.literal('answer'), item, text: z.string() }),
  z.object({ name: z.literal('add'), text: z.string() }),
  z.object({ name: z.literal('tell'), item, text: z.string() }),
  z.object({ name: z.literal('take'), item }),
  z.object({ name: z.literal('submit'), item, submission: submissionSchema }),
  z.object({ name: z.literal('accept'), item }),
  z.object({ name: z.literal('reject'), item, text: z.string() }),
  z.object({ name: z.literal('sign'), text: z.string() }),
  z.object({ name: z.literal('approve') }),
  z.object({ name: z.literal('dismiss') }),
  z.object({ name: z.literal('reset'), reason: z.string(), reverts: revertsSchema }),
  z.object({ name: z.literal('ask-resolver'), item, hint: z.string() }),
  z.object({ name: z.literal('resolve'), item: item.optional(), offer: manualResolutionSchema }),
  z.object({ name: z.literal('resolve-remote'), offer: manualResolutionSchema }),
]);

/** What the user can tell a run. */
export type Command = Stored<typeof commandSchema>;

/** The events that a command stands for. Throws a UserError where it does not apply. */
export function handleCommand(state: State, command: Command, { isAlive = true } = {}): CommandResult {
  switch (command.name) {
    case 'pause':
      return {
        events: [{ type: 'run-paused', reason: 'a person paused it', by: 'user' }],
        reply: 'Paused. Running attempts finish and land; no new ones start.',
      };
    case 'resume':
      return { events: [{ type: 'run-resumed' }], reply: 'Resumed.' };
    case 'stop':
      return {
        events: [{ type: 'run-ending', end: { state: 'stopped', reason: 'a person stopped the run' } }],
        reply: 'Stopping. Unfinished work is saved for the next run.',
      };
    case 'scale':
      return scale(state, command.workers);
    case 'kill':
      return kill(findItem(state, command.item));
    case 'retry':
      return retry(findItem(state, command.item), command.allow);
    case 'retry-all':
      return retryAll(state, command.allow);
    case 'skip':
      return skip(state, findItem(state, command.item));
    case 'answer':
      return answer(findItem(state, command.item), command.text);
    case 'add':
      return add(state, command.text);
    case 'tell':
      return tell(findItem(state, command.item), command.text, { isAlive });
    case 'take':
      return take(state, findItem(state, command.item));
    case 'submit':
      return submit(findItem(state, command.item), command.submission);
    case 'accept':
      return accept(findItem(state, command.item));
    case 'reject':
      return reject(state, findItem(state, command.item), command.text);
    case 'sign':
      return sign(state, command.text);
    case 'approve':
    case 'dismiss':
      return answerDrift(state, command.name);
    case 'reset':
      return reset(state, command.reverts, command.reason);
    case 'ask-resolver':
      return askResolver(findItem(state, command.item), command.hint);
    case 'resolve':
      return resolve(state, command.item, command.offer);
    case 'resolve-remote':
      return resolveRemote(state, command.offer);
  }
}

function scale(state: State, workers: number): CommandResult {
  const fewest = state.policy.remote ? 0 : 1;
  if (!Number.isInteger(workers) || workers < fewest || workers > MAX_WORKERS) {
    throw new UserError(
      `a fleet has from ${fewest} to ${MAX_WORKERS} workers`,
      'For example: supervise scale 4',
    );
  }
  const busy = [...state.attempts.running.values()].filter(({ host }) => host === undefined).length;
  const note = workers < busy ? ' Running attempts finish first.' : '';
  return {
    events: [{ type: 'rules-changed', rules: { ...state.policy, workers } }],
    reply: `Now ${plural(workers, 'worker')}${state.policy.remote ? ' on this machine' : ''}.${note}`,
  };
}

function kill(itemState: ItemState): CommandResult {
  const attempt = itemState.attempts.at(-1);
  if (!attempt || attempt.outcome) throw wrongStatusError(itemState, 'Only a running attempt can be killed.');
  return {
    events: [{ type: 'attempt-cancelled', attempt: attempt.id, reason: 'a person killed it', charged: true }],
    reply: `Killing attempt ${attempt.number} of ${itemState.item.id}. Its work is saved.`,
  };
}

function retry(itemState: ItemState, allow: readonly string[]): CommandResult {
  requireAuditRules(allow, '--allow');
  if (itemState.status === 'landed')
    throw wrongStatusError(itemState, 'Add an item for further work: supervise add TEXT');
  return {
    events: [{ type: 'item-retried', item: itemState.item.id, allow }],
    reply: `${itemState.item.id} has its attempts back.`,
  };
}

/** A question, a conflict or held work waits for a decision, which a retry would throw away. */
function retryAll(state: State, allow: readonly string[]): CommandResult {
  requireAuditRules(allow, '--allow');
  const parked = [...state.plan.backlog].filter(({ status }) => status === 'parked');
  const ids = parked.filter((itemState) => !awaitedDecision(itemState)).map(({ item }) => item.id);
  const left = parked.filter(awaitedDecision).map(({ item }) => item.id);
  const note = left.length > 0 ? ` Still waiting for your decision: ${listOf(left)}.` : '';
  return {
    events: ids.map((item) => ({ type: 'item-retried', item, allow })),
    reply:
      (ids.length > 0
        ? `Attempts are given back to ${listOf(ids, 8)}.`
        : 'No item is parked for its failures.') + note,
  };
}

function skip(state: State, itemState: ItemState): CommandResult {
  const { id } = itemState.item;
  if (itemState.status === 'landed') throw wrongStatusError(itemState, 'There is nothing left to skip.');
  requireNotLanding(state, id);
  const dependants = [...state.plan.backlog].filter(({ item }) => item.after.includes(id)).length;
  const note =
    dependants > 0
      ? ` It still holds up ${plural(dependants, 'item')}: ${itemState.item.issue ? 'close its issue' : 'tick it in the plan'} to let them go ahead.`
      : '';
  const later = isInPlan(itemState) ? ' It stays open in the plan, for a later run.' : '';
  const issue = itemState.revertedFor !== undefined && referenceTo(itemState.item);
  const closing = issue
    ? ` Its reverted commit still says "Closes ${issue}": if a push closes that issue, reopen it.`
    : '';
  return { events: [{ type: 'item-skipped', item: id }], reply: `Skipped ${id}.${note || later}${closing}` };
}

function answer(itemState: ItemState, text: string): CommandResult {
  const { id } = itemState.item;
  if (itemState.status !== 'parked') throw wrongStatusError(itemState, 'Only a parked item takes an answer.');
  if (itemState.parked?.kind === 'held' || itemState.parked?.kind === 'taken')
    throw new UserError(
      `${id} has asked nothing`,
      `Go on with: ${formatCommand(unparkCommands(itemState)[0])}`,
    );
  if (text.trim() === '') {
    throw new UserError(
      'the answer is empty',
      `For example: supervise answer ${shellQuote(id)} "Use SQLite"`,
    );
  }
  return {
    events: [{ type: 'item-answered', item: id, answer: text }],
    reply: `${id} goes on with your answer.`,
  };
}

/** The sign that the user typed. Throws a UserError if it is empty. */
export function userSign(text: string): Sign {
  if (oneLine(text) === '') {
    throw new UserError('the sign is empty', 'For example: supervise sign "Never edit generated files"');
  }
  return { text, reason: 'from a person' };
}

function sign(state: State, text: string): CommandResult {
  const newSign = userSign(text);
  if (state.plan.signs.length >= MAX_SIGNS) {
    throw new UserError(
      `this run has added ${MAX_SIGNS} signs, the most it may`,
      'Edit the signs file by hand.',
    );
  }
  const events = addSign(state, newSign);
  return {
    events,
    reply: events.length > 0 ? 'Every new attempt gets that sign.' : 'That sign is up already.',
  };
}

function answerDrift(state: State, word: 'approve' | 'dismiss'): CommandResult {
  const drift = state.drift.noticed.find(({ status }) => status === 'asking');
  if (!drift)
    throw new UserError(
      'no change of plan waits for your approval',
      'See what needs you with: supervise status',
    );
  const [status, note] =
    word === 'approve' ? (['pending', 'approved'] as const) : (['dismissed', 'dismissed'] as const);
  return {
    events: [{ type: 'drift-settled', drift: drift.id, status, note }],
    reply: `You ${note} the response to: ${drift.reason}`,
  };
}

function reset(state: State, reverts: Reverts, reason: string): CommandResult {
  const earlier = openReset(state);
  if (earlier)
    throw new UserError(
      'a reset is under way already',
      `Let it land, or drop it: supervise skip ${earlier.item.id}`,
    );
  const gone = reverts.find(
    ({ item }) => state.plan.items.has(item) && state.plan.items.get(item)?.status !== 'landed',
  );
  if (gone)
    throw new UserError(`${gone.item} is open again already`, 'See what is left to revert: supervise reset');
  return {
    events: [requestReset(state, reverts, reason)],
    reply: `Reverting ${plural(reverts.length, 'landing')}.`,
  };
}

function askResolver(itemState: ItemState, hint: string): CommandResult {
  const { id } = itemState.item;
  if (!parkedConflict(itemState)) throw wrongStatusError(itemState, 'It has no conflict that waits for you.');
  return {
    events: [{ type: 'resolver-asked', item: id, hint }],
    reply: `The resolver will try ${id} again.`,
  };
}

function resolve(state: State, item: string | undefined, offer: ManualResolution): CommandResult {
  const itemState = item === undefined ? undefined : findItem(state, item);
  const { target } = state;
  const conflictingCommit = itemState ? parkedConflict(itemState)?.commit : target.conflicts && target.commit;
  if (conflictingCommit !== offer.theirs) {
    throw new UserError(
      'that conflict has changed, or is settled already',
      'Open it again: supervise resolve',
    );
  }
  return {
    events: [{ type: 'resolution-offered', item: itemState?.item.id, offer }],
    reply: `Resolved. ${itemState?.item.id ?? 'The merge'} goes on to the gates.`,
  };
}

/** Others may have pushed more meanwhile. That joins after the resolution. */
function resolveRemote({ remote }: State, offer: ManualResolution): CommandResult {
  if (remote.relation !== 'ahead')
    throw new UserError('that conflict is settled already', 'See what is left with: supervise status');
  return { events: [{ type: 'remote-resolved', offer }], reply: 'Resolved. The merge goes on to the gates.' };
}
