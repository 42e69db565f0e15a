import { listOf, shellQuote } from '../../../base/text.js';
import { prerequisites } from '../../../core/plan/queries.js';
import type { ItemState } from '../../../core/plan/state.js';
import { publishingNeeds } from '../../../core/publish/queries.js';
import { whyTargetIsBlocked } from '../../../core/run/blockers.js';
import type { End } from '../../../core/run/events.js';
import type { State } from '../../../core/state.js';
import { savedWorkRef } from '../../../core/views/explain.js';
import { shortId } from '../../figures.js';
import { unparkCommand } from '../../summary.js';
import type { Block, Section } from '../document.js';
import type { History } from '../history.js';

/** All that waits for a person, each with the commands to type. */
export function needsYou(history: History): Section {
  const { state } = history;
  const dependants = dependantsOf(state);
  const parked = [...state.plan.backlog].filter(({ status }) => status === 'parked');
  const unpublished = publishingNeeds(state);
  const cards = [
    ...troubles(state)
      .filter(({ reason }) => !unpublished.some((need) => reason.includes(need.reason)))
      .map(troubleCard),
    ...unpublished.map((need) => ({ ...troubleCard(need), title: 'The work is not published' })),
    ...parked.map((itemState) => parkedCard(itemState, dependants.get(itemState.item.id) ?? [])),
  ];
  const next = nextStep(history, cards.length > 0);
  if (cards.length > 0) return { title: 'Needs you', blocks: [{ kind: 'cards', cards }, ...next] };
  const isFine = state.run.ended?.state === 'achieved' || (history.isAlive && !state.run.paused);
  return { title: isFine ? 'Nothing needs you' : 'Needs you', blocks: next };
}

/** What holds up the run as a whole. An end that only counts the parked items adds nothing to their cards. */
function troubles(state: State): End[] {
  const { ended } = state.run;
  const stuckTarget = whyTargetIsBlocked(state);
  const hasCause = ended && (ended.remedy || ended.evidence || ended.cannotRun);
  return [
    ...(stuckTarget ? [stuckTarget] : []),
    ...(hasCause && ended.reason !== stuckTarget?.reason ? [ended] : []),
  ];
}

function troubleCard({ reason, remedy, evidence }: End): Section {
  const blocks: Block[] = [{ kind: 'paragraph', text: reason }];
  if (remedy) blocks.push({ kind: 'paragraph', text: remedy });
  if (evidence) blocks.push({ kind: 'output', title: 'Output', text: evidence });
  return { title: 'The run cannot go on', blocks };
}

function parkedCard(itemState: ItemState, dependants: string[]): Section {
  const { item, parked } = itemState;
  const id = `${item.id.startsWith('-') ? '-- ' : ''}${shellQuote(item.id)}`;
  const ref = savedWorkRef(itemState);
  const why = `${parked?.kind === 'question' ? 'Asks' : 'Parked'}: ${parked?.reason}`;
  const blocks: Block[] = [{ kind: 'paragraph', text: why }, ...evidenceOf(itemState)];
  if (dependants.length > 0) blocks.push({ kind: 'note', text: `It holds up ${listOf(dependants, 5)}.` });
  if (ref) blocks.push({ kind: 'note', text: ['Its work is saved on ', { code: ref }] });
  blocks.push({
    kind: 'commands',
    lines: [
      `supervise logs ${id}`,
      ...(ref ? [`git show ${shellQuote(ref)}`] : []),
      unparkCommand(itemState),
    ],
  });
  return { title: `${item.id}: ${item.title}`, blocks };
}

function evidenceOf({ attempts }: ItemState): Block[] {
  const last = attempts.at(-1);
  const failure = last?.refusal ?? last?.outcome;
  const text = failure && 'evidence' in failure ? failure.evidence : undefined;
  return text?.trim() ? [{ kind: 'output', title: `Output of attempt ${last?.number}`, text }] : [];
}

function nextStep({ state, isAlive }: History, hasCards: boolean): Block[] {
  const step = (text: string, command: string): Block[] => [
    { kind: 'paragraph', text },
    { kind: 'commands', lines: [command] },
  ];
  if (state.run.ended?.state === 'achieved') {
    const since = state.line.commit === state.run.base ? '' : `${shortId(state.run.base)}..`;
    return step('To read what landed:', `git log --stat ${since}${shellQuote(state.target.name)}`);
  }
  if (!isAlive) return step(hasCards ? 'Then carry on:' : 'To carry on:', 'supervise');
  if (state.run.paused) return step('The fleet is paused. To go on:', 'supervise resume');
  return hasCards ? [] : step('The fleet is at work. To see where it is now:', 'supervise status');
}

function dependantsOf(state: State): Map<string, string[]> {
  const dependants = new Map([...state.plan.backlog].map(({ item }) => [item.id, [] as string[]]));
  for (const itemState of state.plan.backlog) {
    if (itemState.status !== 'waiting') continue;
    for (const id of prerequisites(itemState)) dependants.get(id)?.push(itemState.item.id);
  }
  return dependants;
}
