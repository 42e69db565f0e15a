import { z } from 'zod';
import { listOf, oneLine, shellQuote } from '../../base/text.js';
import { BadAnswer, parseAnswer } from '../agents/bad-answer.js';
import { blameAgent } from '../agents/blame.js';
import { verdictSchema } from '../agents/jury.js';
import type { Unsuccessful } from '../attempts/outcome.js';
import { driftNoticed } from '../drift/signals.js';
import type { Event } from '../events.js';
import { sparingIssues } from '../github/revision.js';
import { isLanding } from '../green-line/queries.js';
import type { Item } from '../plan/item.js';
import { effectiveItem, isInPlan, isWithUser } from '../plan/queries.js';
import { diffItems, hasSameText, isEmptyRevision } from '../plan/revision.js';
import type { State } from '../state.js';
import { type AnswerContext, answeredItems, requireNoCycle } from './answer.js';
import type { Consult } from './events.js';

export const courseAnswerSchema = z.object({
  pass: z.boolean(),
  reason: z.string(),
  item: z.string().nullish(),
});

/** The items that a question is about, as they are when it is asked. */
export function itemsInQuestion(state: State, { reason, items }: Consult): Item[] {
  const isWholePlan = reason === 'drift' || reason === 'goal';
  const itemState = isWholePlan
    ? [...state.plan.backlog]
    : items.flatMap((id) => state.plan.items.get(id) ?? []);
  const isRevisable = (status: string): boolean =>
    !isWholePlan || (status !== 'queued' && status !== 'skipped');
  return itemState
    .filter((item) => isInPlan(item) && !item.isWithdrawn && isRevisable(item.status))
    .map(effectiveItem);
}

/** What comes of an answer. `shown` is what the agent was asked about. Throws a BadAnswer. */
export function applyAnswer(state: State, consult: Consult, shown: Item[], answer: unknown): Event[] {
  if (consult.reason === 'review') return takeReview(state, answer);
  if (consult.reason === 'judge') return takeJudgement(state, answer);
  // Leave alone the items that the user edited, or a worker finished, while the scheduler was running.
  const now = new Map(itemsInQuestion(state, consult).map((item) => [item.id, item]));
  const withUser = new Set([...state.plan.backlog].filter(isWithUser).map(({ item }) => item.id));
  const revisable = shown.filter(
    (item) => hasSameText(item, now.get(item.id)) && !isLanding(state, item.id) && !withUser.has(item.id),
  );
  const ids = new Set(revisable.map(({ id }) => id));
  const asked = new Set(shown.map(({ id }) => id));
  const gone = shown.filter(({ id }) => !state.plan.items.has(id)).map(({ id }) => ({ id, after: [] }));
  const others = [...state.plan.items.values()]
    .map(effectiveItem)
    .filter(({ id }) => !ids.has(id))
    .map((item) => (asked.has(item.id) ? { ...item, title: undefined } : item));
  const staying = [...others, ...gone];

  if (consult.reason === 'order') return takeOrder(answer, { staying, revisable });
  const items = answeredItems(answer, { staying, revisable });
  if (consult.reason === 'goal') return planRound(state, revisable, items);
  if (consult.reason === 'drift') return regenerate(state, consult, revisable, items);
  const [whole] = revisable;
  return whole && state.scheduler.splits.has(whole.id)
    ? split(state, whole, items)
    : withoutAnswer(state, consult, 'the item changed meanwhile');
}

/** What happens when no usable answer came: the plan stands as it is. */
export function withoutAnswer(state: State, { reason, items, drift }: Consult, why: string): Event[] {
  const [item = ''] = items;
  const warning = (text: string): Event => ({ type: 'notice', level: 'warning', text: `${text}: ${why}` });
  switch (reason) {
    case 'order': {
      const order = items.map((id) => ({ id, after: [], touches: [] }));
      return [{ type: 'items-ordered', order, isFallback: true }, warning("Keeping the plan's own order")];
    }
    case 'split': {
      const cause = state.scheduler.splits.get(item);
      return cause === undefined
        ? []
        : [{ type: 'item-parked', item, kind: 'attempts', reason: `${cause}. It was not split: ${why}` }];
    }
    case 'drift':
      return [
        {
          type: 'drift-settled',
          drift: drift ?? 0,
          status: 'reported',
          note: `the plan was not regenerated: ${why}`,
        },
      ];
    case 'goal':
      return [warning('No round was planned')];
    case 'judge':
      return [
        {
          type: 'goal-judged',
          key: state.line.key,
          failure: { reason: `the reviewer could not judge it: ${why}` },
        },
      ];
    case 'review':
      return [warning('The landed work was not reviewed')];
  }
}

/** Ends a consult whose agent failed. After an interruption or an outage, the question is asked again. */
export function concludeConsult(state: State, consult: Consult, given: Unsuccessful): Event[] {
  const { outcome, events } = blameAgent(state, given);
  const ended: Event = { type: 'consult-ended', outcome };
  if (outcome.kind === 'interrupted' || outcome.kind === 'unavailable') return [...events, ended];
  if (outcome.kind !== 'unusable') return [...withoutAnswer(state, consult, outcome.reason), ended];
  return state.run.ending
    ? [ended]
    : [ended, { type: 'run-ending', end: { state: 'stopped', cannotRun: true, reason: outcome.reason } }];
}

function takeOrder(answer: unknown, { staying, revisable }: AnswerContext): Event[] {
  // An item that the answer leaves out may still be named in `after`, and goes last.
  const named = new Set(
    z
      .object({ items: z.array(z.object({ id: z.coerce.string() })) })
      .safeParse(answer)
      .data?.items.map(({ id }) => id),
  );
  const omitted = revisable.filter(({ id }) => !named.has(id));
  const items = answeredItems(answer, { staying: [...staying, ...omitted], revisable });
  const asked = new Set(revisable.map(({ id }) => id));
  const unknown = items.filter(({ id }) => !asked.has(id)).map(({ id }) => id);
  if (unknown.length > 0)
    throw new BadAnswer(`The plan has no item ${listOf(unknown)}. Use only the ids given.`);
  const ordered = (list: Item[], isFallback: boolean): Event[] =>
    list.length === 0
      ? []
      : [
          {
            type: 'items-ordered',
            order: list.map(({ id, after, touches }) => ({ id, after, touches })),
            isFallback,
          },
        ];
  return [...ordered(items, false), ...ordered(omitted, true)];
}

function split(state: State, whole: Item, answered: Item[]): Event[] {
  if (answered.length === 0) throw new BadAnswer('A split needs at least one new item.');
  const union = (a: readonly string[], b: readonly string[]): string[] => [...new Set([...a, ...b])];
  const parts = withVerify(answered, whole).map((part) => ({
    ...part,
    after: union(whole.after, part.after),
    allow: union(whole.allow, part.allow),
    agent: whole.agent,
  }));
  const ids = parts.map(({ id }) => id);
  const others = [...state.plan.backlog].filter(({ item }) => item.id !== whole.id);
  const afterParts = (item: Item): Item =>
    item.after.includes(whole.id)
      ? {
          ...item,
          after: union(
            item.after.filter((id) => id !== whole.id),
            ids,
          ),
        }
      : item;
  requireNoCycle([...parts, ...others.map(effectiveItem).map(afterParts)]);

  const dependants = others.map(({ item }) => item).filter(({ after }) => after.includes(whole.id));
  const proposed = diffItems([whole, ...dependants], [...parts, ...dependants.map(afterParts)]);
  const revision = sparingIssues(state, proposed, whole.id);
  if (isEmptyRevision(revision))
    throw new BadAnswer('That is the same item again. Split it into smaller ones.');
  return [
    { type: 'plan-revised', subject: `Split ${whole.id} into ${listOf(ids)}`, revision, split: whole.id },
  ];
}

/** The item's own check outlives its split: it goes to a part that runs after all the rest. */
function withVerify(parts: Item[], { verify }: Item): Item[] {
  const last = parts.findLast(({ id }) => !parts.some(({ after }) => after.includes(id)));
  if (verify === undefined || !last) return parts;
  const rest = parts.filter((part) => part !== last);
  const both =
    last.verify && last.verify !== verify
      ? `sh -c ${shellQuote(last.verify)} && sh -c ${shellQuote(verify)}`
      : verify;
  return [...rest, { ...last, after: [...last.after, ...rest.map(({ id }) => id)], verify: both }];
}

function regenerate(state: State, { drift = 0 }: Consult, before: Item[], items: Item[]): Event[] {
  const revision = sparingIssues(state, diffItems(before, items));
  const settled = (status: 'handled' | 'reported', note: string): Event => ({
    type: 'drift-settled',
    drift,
    status,
    note,
  });
  if (isEmptyRevision(revision)) return [settled('reported', 'the scheduler left the plan as it is')];
  const subject = `Regenerate the plan: ${oneLine(state.drift.noticed[drift - 1]?.reason ?? '', 120)}`;
  return [{ type: 'plan-revised', subject, revision }, settled('handled', 'the plan was regenerated')];
}

function planRound(state: State, before: Item[], items: Item[]): Event[] {
  const revision = diffItems(before, items);
  return isEmptyRevision(revision)
    ? []
    : [{ type: 'plan-revised', subject: `Round ${state.missionProgress.round.number}`, revision }];
}

/** The verdict is on the tree that the reviewer saw. The user's commits may have moved the green line since. */
function takeJudgement({ scheduler, line }: State, answer: unknown): Event[] {
  const { key } = scheduler.consult ?? line;
  const { pass, reason } = parseAnswer(verdictSchema, answer);
  return [
    {
      type: 'goal-judged',
      key,
      failure: pass ? undefined : { reason: `the reviewer says: ${oneLine(reason, 4000)}` },
    },
  ];
}

function takeReview(state: State, answer: unknown): Event[] {
  const { pass, reason, item } = parseAnswer(courseAnswerSchema, answer);
  if (pass) return [];
  if (item && !state.plan.items.get(item)?.landed)
    throw new BadAnswer(`${oneLine(item)} is not an item that has landed.`);
  const found = `the reviewer finds the work off course: ${oneLine(reason, 1000)}`;
  return [
    driftNoticed(state, {
      signal: 'review',
      reason: found,
      items: item ? [item] : [],
      response: item ? 'reset' : 'regenerate',
    }),
  ];
}
