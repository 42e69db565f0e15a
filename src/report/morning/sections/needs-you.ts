import { listOf } from '../../../base/text.js';
import { prerequisites } from '../../../core/plan/queries.js';
import type { ItemState } from '../../../core/plan/state.js';
import { formatCommand } from '../../../core/run/remedy.js';
import type { State } from '../../../core/state.js';
import { savedWorkRef } from '../../../core/views/explain.js';
import { type Need, needsYou } from '../../../core/views/needs-you.js';
import { type NextAction, nextAction } from '../../../core/views/next-action.js';
import type { Block, Section } from '../document.js';
import type { History } from '../history.js';

/** Drift has a section of its own, and the overview tells of a pause, so neither gets a card here. */
export function needsSection({ state, isAlive }: History): Section {
  const dependants = dependantsOf(state);
  const cards = needsYou(state).flatMap((need): Section[] => {
    if (need.subjectKind === 'remote') return [runCard('The work is not published', need)];
    if (need.kind === 'outage') return [runCard('The fleet waits out an outage', need)];
    if (need.subjectKind === 'target' || need.kind === 'ended')
      return [runCard('The run cannot go on', need)];
    const itemState = need.subject === undefined ? undefined : state.plan.items.get(need.subject);
    return itemState ? [itemCard(need, itemState, dependants.get(itemState.item.id) ?? [])] : [];
  });
  const action = nextAction(state, isAlive);
  const next = actionBlocks(action, cards.length > 0);
  if (cards.length > 0) return { title: 'Needs you', blocks: [{ kind: 'cards', cards }, ...next] };
  const isFine = action.kind === 'review' || action.kind === 'watch';
  return { title: isFine ? 'Nothing needs you' : 'Needs you', blocks: next };
}

function runCard(title: string, { reason, remedy, evidence }: Need): Section {
  const blocks: Block[] = [{ kind: 'paragraph', text: reason }];
  if (remedy) blocks.push({ kind: 'paragraph', text: remedy });
  if (evidence) blocks.push({ kind: 'output', title: 'Output', text: evidence });
  return { title, blocks };
}

function itemCard(need: Need, itemState: ItemState, dependants: string[]): Section {
  const { kind, reason, inspect = [], commands = [] } = need;
  const ref = savedWorkRef(itemState);
  const labels: Partial<Record<Need['kind'], string>> = { question: 'Asks', held: 'Held', taken: 'Yours' };
  const why = `${labels[kind] ?? 'Parked'}: ${reason}`;
  const blocks: Block[] = [{ kind: 'paragraph', text: why }, ...evidenceOf(itemState)];
  if (dependants.length > 0) blocks.push({ kind: 'note', text: `It holds up ${listOf(dependants, 5)}.` });
  if (ref) blocks.push({ kind: 'note', text: ['Its work is saved on ', { code: ref }] });
  blocks.push({ kind: 'commands', lines: [...inspect, ...commands].map(formatCommand) });
  return { title: `${itemState.item.id}: ${itemState.item.title}`, blocks };
}

function evidenceOf({ attempts }: ItemState): Block[] {
  const last = attempts.at(-1);
  const failure = last?.refusal ?? last?.outcome;
  const text = failure && 'evidence' in failure ? failure.evidence : undefined;
  return text?.trim() ? [{ kind: 'output', title: `Output of attempt ${last?.number}`, text }] : [];
}

function actionBlocks({ kind, command }: NextAction, hasCards: boolean): Block[] {
  if (kind === 'watch' && hasCards) return [];
  const text = {
    review: 'To read what landed:',
    start: hasCards ? 'Then carry on:' : 'To carry on:',
    resume: 'The fleet is paused. To go on:',
    watch: 'The fleet is at work. To see where it is now:',
  }[kind];
  return [
    { kind: 'paragraph', text },
    { kind: 'commands', lines: [formatCommand(command)] },
  ];
}

function dependantsOf(state: State): Map<string, string[]> {
  const dependants = new Map([...state.plan.backlog].map(({ item }) => [item.id, [] as string[]]));
  for (const itemState of state.plan.backlog) {
    if (itemState.status !== 'waiting') continue;
    for (const id of prerequisites(itemState)) dependants.get(id)?.push(itemState.item.id);
  }
  return dependants;
}
