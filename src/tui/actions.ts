import type { ItemState } from '../core/plan/state.js';
import type { Command } from '../core/run/commands.js';
import type { Need } from '../core/views/needs-you.js';
import type { FleetClient } from './client.js';
import type { Overview } from './overview.js';
import type { Subject } from './panels/panel.js';
import { choicePrompt, type Prompt, textPrompt } from './prompt.js';

/** What an action may use of the fleet view. */
interface View {
  readonly client: FleetClient;
  readonly shell: { leave(): void };
  readonly subject: Subject;
  readonly overview: Pick<Overview, 'needs'>;
  ask(prompt: Prompt): void;
  send(command: Command): void;
  scale(step: number): void;
  /** Gives the terminal to another program, and shows what it returns. */
  handOverTerminal(task: () => Promise<string>): void;
}

/** Something that a key does to the run. One table gives the keys, the footer and the help. */
export interface Action {
  key: string;
  aliases?: string[];
  help: string;
  /** The action's label in the footer. Undefined where the action does not apply. */
  label(view: View): string | undefined;
  /** Shown when the key is pressed where it does not apply. */
  whenUnavailable?: string;
  run(view: View): void;
}

/** Most pressing first, because a narrow footer drops the last. */
export const ACTIONS: Action[] = [
  {
    key: 'c',
    help: 'resolve a conflict',
    label: (view) => needOf(view, 'conflict') && 'resolve',
    whenUnavailable: 'No conflict waits for you.',
    run(view) {
      const subject = needOf(view, 'conflict')?.subject;
      if (subject !== undefined) view.handOverTerminal(() => view.client.resolve(subject));
    },
  },
  {
    key: 'D',
    help: 'decide on drift',
    label: (view) => needOf(view, 'approval') && 'drift',
    whenUnavailable: 'No drift waits for your word.',
    run: (view) =>
      view.ask(
        choicePrompt(`Respond to this drift? ${needOf(view, 'approval')?.reason}`, [
          { key: 'a', label: 'approve', choose: () => view.send({ name: 'approve' }) },
          { key: 'd', label: 'dismiss', choose: () => view.send({ name: 'dismiss' }) },
        ]),
      ),
  },
  onItem('a', 'answer', 'answer a question', {
    pick: (view) =>
      selectedItem(view)?.status === 'parked' ? selectedItem(view) : itemWithNeed(view, 'question'),
    whenUnavailable: 'No question waits for you.',
    run: (view, { item, parked }) =>
      view.ask(
        textPrompt(`Answer ${item.id}: ${parked?.reason}`, (text) =>
          view.send({ name: 'answer', item: item.id, text }),
        ),
      ),
  }),
  onItem('r', 'retry', 'retry: attempts back', {
    pick: (view) => (isRetriable(selectedItem(view)) ? selectedItem(view) : itemWithNeed(view, 'parked')),
    whenUnavailable: 'Select a parked, skipped or failing item to retry.',
    run: (view, itemState) => {
      const command: Command = { name: 'retry', item: itemState.item.id, allow: [] };
      if (itemState === selectedItem(view)) view.send(command);
      else confirm(view, `Retry ${itemState.item.id}?`, 'retry', command);
    },
  }),
  {
    key: 'p',
    help: 'pause or resume',
    label: ({ client }) => (client.state.run.paused ? 'resume' : 'pause'),
    run: (view) => view.send({ name: view.client.state.run.paused ? 'resume' : 'pause' }),
  },
  onItem('x', 'kill', 'kill the attempt', {
    pick: (view) => (selectedItem(view)?.status === 'running' ? selectedItem(view) : undefined),
    whenUnavailable: 'Select a running item to kill its attempt.',
    run: (view, { item }) =>
      confirm(view, `Kill the attempt on ${item.id}? Its work is saved.`, 'kill', {
        name: 'kill',
        item: item.id,
      }),
  }),
  onItem('s', 'skip', 'skip the item', {
    pick: (view) =>
      ['landed', 'skipped'].includes(selectedItem(view)?.status ?? '') ? undefined : selectedItem(view),
    whenUnavailable: 'Select an open item to skip.',
    run: (view, { item }) => confirm(view, `Skip ${item.id}?`, 'skip', { name: 'skip', item: item.id }),
  }),
  { key: '+', aliases: ['='], help: 'one more worker', label: () => 'more', run: (view) => view.scale(1) },
  { key: '-', help: 'one worker fewer', label: () => 'fewer', run: (view) => view.scale(-1) },
  {
    key: 'i',
    help: 'add a sign',
    label: () => 'sign',
    run: (view) =>
      view.ask(
        textPrompt('A sign, for every new attempt to read:', (text) => view.send({ name: 'sign', text })),
      ),
  },
  {
    key: 'e',
    help: 'edit the plan in $EDITOR',
    label: () => 'edit',
    run: (view) => view.handOverTerminal(() => view.client.editPlan()),
  },
  { key: 'd', help: 'detach: the run goes on', label: () => 'detach', run: (view) => view.shell.leave() },
  {
    key: 'S',
    help: 'stop the run',
    label: () => 'stop',
    run: (view) => confirm(view, 'Stop the run? Unfinished work is saved.', 'stop', { name: 'stop' }),
  },
];

export function askToQuit(view: View): void {
  view.ask(
    choicePrompt('Leave the run going in the background, or stop it?', [
      { key: 'd', label: 'detach', choose: () => view.shell.leave() },
      { key: 's', label: 'stop', choose: () => view.send({ name: 'stop' }) },
    ]),
  );
}

interface ItemAction {
  pick(view: View): ItemState | undefined;
  whenUnavailable: string;
  run(view: View, itemState: ItemState): void;
}

function onItem(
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

function confirm(view: View, question: string, label: string, command: Command): void {
  view.ask(choicePrompt(question, [{ key: 'y', label, choose: () => view.send(command) }]));
}

function selectedItem({ client, subject }: View): ItemState | undefined {
  return client.state.plan.items.get(subject.item ?? '');
}

/** The selected need of that kind, or else the first: its key works from anywhere. */
function needOf({ overview, subject }: View, kind: Need['kind']): Need | undefined {
  const needs = overview.needs.flatMap(({ need }) => (need?.kind === kind ? need : []));
  return needs.find((need) => need.subject === (subject.item ?? subject.need?.subject)) ?? needs[0];
}

function itemWithNeed(view: View, kind: Need['kind']): ItemState | undefined {
  return view.client.state.plan.items.get(needOf(view, kind)?.subject ?? '');
}

function isRetriable(itemState: ItemState | undefined): boolean {
  if (itemState?.status === 'waiting') return itemState.failures > 0;
  return itemState?.status === 'parked' || itemState?.status === 'skipped';
}
