import { stripControlCodes } from '../../base/text.js';
import { MAX_NOTE_CHARACTERS } from '../attempts/judge.js';
import { isRefunded } from '../attempts/outcome.js';
import type { State } from '../state.js';
import type { Item } from './item.js';
import type { ItemState, ItemStatus } from './state.js';

export function prerequisites({ item, inferred, blockedOn }: ItemState): readonly string[] {
  return blockedOn.length === 0 && !inferred?.after
    ? item.after
    : [...item.after, ...(inferred?.after ?? []), ...blockedOn];
}

/** The item, with what the run knows of it beyond the plan's text. */
export function effectiveItem(itemState: ItemState): Item {
  const { item, inferred } = itemState;
  if (!inferred) return item;
  const joined = (field: 'after' | 'touches' | 'allow'): string[] => [
    ...new Set([...item[field], ...(inferred[field] ?? [])]),
  ];
  const verify = item.verify ?? inferred.verify;
  return {
    ...item,
    after: joined('after'),
    touches: joined('touches'),
    allow: joined('allow'),
    verify,
    stage: stageOf(itemState),
  };
}

export function stageOf({ item, inferred }: ItemState): number | undefined {
  return inferred ? inferred.stage : item.stage;
}

/** The lowest stage that still has work in it. Items of a higher one wait. */
export function currentStage(state: State): number {
  for (const [stage, items] of state.plan.index.stages)
    for (const { status } of items) if (status !== 'skipped') return stage;
  return Number.POSITIVE_INFINITY;
}

/** The items of a stage, and all that they depend on. These may start even if they are of a later stage. */
export function neededByStage(state: State, stage: number): Set<ItemState> {
  const needed = new Set(
    [...(state.plan.index.stages.get(stage) ?? [])].filter(({ status }) => status !== 'skipped'),
  );
  for (const itemState of needed)
    for (const other of unlandedPrerequisites(state, itemState)) needed.add(other);
  return needed;
}

export function isInPlan({ origin }: ItemState): boolean {
  return origin === 'plan' || origin === 'follow-up' || origin === 'scheduler' || origin === 'user';
}

/** Whether the item must wait for the scheduler to say what it depends on. The only open item need not, nor the user's own work. */
export function awaitsOrder({ policy, plan }: State, itemState: ItemState): boolean {
  const isUnordered =
    itemState.status === 'waiting' &&
    !itemState.inferred &&
    !itemState.isTaken &&
    itemState.attempts.length === 0 &&
    isInPlan(itemState);
  return isUnordered && policy.hasScheduler === true && !plan.declaresOrder && plan.backlog.size > 1;
}

/** The prerequisites that have not landed. One that left the plan, or that it calls optional, holds nothing up. */
export function unlandedPrerequisites(state: State, itemState: ItemState): ItemState[] {
  return prerequisites(itemState)
    .map((id) => state.plan.items.get(id))
    .filter((other): other is ItemState => other !== undefined && other.status !== 'landed')
    .filter(({ status, item }) => status !== 'skipped' || item.skipped === undefined);
}

export function countedAttempts(itemState: ItemState): number {
  return itemState.attempts.filter(
    ({ kind, outcome, refusal }) =>
      kind === 'work' && !(outcome && isRefunded(outcome)) && !refusal?.isClash && !refusal?.isByOwner,
  ).length;
}

export function countByStatus(state: State): Record<ItemStatus, number> {
  const counts = { waiting: 0, running: 0, queued: 0, landed: 0, parked: 0, skipped: 0 };
  for (const { status } of state.plan.backlog) counts[status] += 1;
  counts.landed += countLanded(state);
  return counts;
}

export function countLanded({ plan }: State): number {
  return plan.items.size - plan.backlog.size;
}

const DECISIONS = ['question', 'conflict', 'held', 'taken'] as const;

/** What the user is to decide about a parked item. Undefined for one that is parked for its failures. */
export function awaitedDecision({ parked }: ItemState): (typeof DECISIONS)[number] | undefined {
  return DECISIONS.find((kind) => kind === parked?.kind);
}

/** Whether its work is finished and held for the user, or is in their own hands. */
export function isWithUser({ isTaken, parked }: ItemState): boolean {
  return isTaken === true || parked?.kind === 'held';
}

/** The conflict that the user can resolve now. Held work keeps its conflict until it lands, though that is resolved. */
export function parkedConflict({ parked, conflict }: ItemState): ItemState['conflict'] {
  return parked && parked.kind !== 'held' ? conflict : undefined;
}

/** Why an item is parked, with the line breaks that its agent gave a question. */
export function parkedText({ parked, attempts }: ItemState): string {
  const note = parked?.kind === 'question' ? attempts.at(-1)?.claim?.answer.note : undefined;
  const question = stripControlCodes(note ?? '').trim();
  return question !== '' && question.length <= MAX_NOTE_CHARACTERS ? question : (parked?.reason ?? '');
}
