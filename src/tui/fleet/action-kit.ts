import { oneLine } from '../../base/text.js';
import type { Item } from '../../core/plan/item.js';
import { hasOwnId } from '../../core/plan/item.js';
import { isWithUser } from '../../core/plan/queries.js';
import type { ItemState } from '../../core/plan/state.js';
import type { Command } from '../../core/run/commands.js';
import type { Need } from '../../core/views/needs-you.js';
import type { FleetClient } from '../client.js';
import { choicePrompt, type Prompt } from '../parts/prompt.js';
import type { Overview } from './overview.js';
import type { Subject } from './panels/panel.js';

/** What an action may use of the fleet view. */
export interface View {
  readonly client: FleetClient;
  readonly shell: { leave(): void };
  readonly subject: Subject;
  readonly overview: Pick<Overview, 'needs'>;
  ask(prompt: Prompt): void;
  send(command: Command): void;
  scale(step: number): void;
  open(subject: Subject, tab: string): void;
  perform(task: () => Promise<string>): void;
  /** Gives the terminal to another program, and shows what it returns. */
  handOverTerminal(task: () => Promise<string>): void;
}

/** Something that a key does to the run. One table gives the keys, the footer and the help. */
export interface Action {
  key: string;
  aliases?: string[];
  help: string;
  /** By default it needs the last run, live or not. */
  needs?: 'live run' | 'nothing';
  /** The action's label in the footer. Undefined where the action does not apply. */
  label(view: View): string | undefined;
  /** Shown when the key is pressed where it does not apply. */
  whenUnavailable?: string;
  run(view: View): void;
}

interface ItemAction {
  pick(view: View): ItemState | undefined;
  whenUnavailable: string;
  run(view: View, itemState: ItemState): void;
}

export function onItem(
  key: string,
  label: string,
  help: string,
  { pick, whenUnavailable, run }: ItemAction,
): Action {
  return {
    key,
    help,
    whenUnavailable,
    label: (view) => pick(view) && label,
    run(view) {
      const itemState = pick(view);
      if (itemState) run(view, itemState);
    },
  };
}

export function confirm(view: View, question: string, label: string, command: Command): void {
  view.ask(choicePrompt(question, [{ key: 'y', label, choose: () => view.send(command) }]));
}

export function selectedItem({ client, subject }: View): ItemState | undefined {
  return client.state.plan.items.get(subject.item ?? '');
}

/** The selected need of that kind, or else the first: its key works from anywhere. */
export function needOf({ overview, subject }: View, kind: Need['kind']): Need | undefined {
  const needs = overview.needs.flatMap(({ need }) => (need?.kind === kind ? need : []));
  return needs.find((need) => need.subject === (subject.item ?? subject.need?.subject)) ?? needs[0];
}

export function itemWithNeed(view: View, kind: Need['kind']): ItemState | undefined {
  return view.client.state.plan.items.get(needOf(view, kind)?.subject ?? '');
}

export function isRetriable(itemState: ItemState | undefined): boolean {
  if (itemState?.status === 'waiting') return itemState.failures > 0;
  return (
    (itemState?.status === 'parked' && itemState.parked?.kind !== 'held') || itemState?.status === 'skipped'
  );
}

export function isAnswerable(itemState: ItemState | undefined): boolean {
  return itemState?.status === 'parked' && !isWithUser(itemState);
}

export function openItem(view: View): ItemState | undefined {
  const itemState = selectedItem(view);
  return itemState?.status === 'landed' || itemState?.status === 'skipped' ? undefined : itemState;
}

export function nameOf(item: Item): string {
  return hasOwnId(item) ? item.id : `"${oneLine(item.title, 120)}"`;
}
