import type { Command } from '../../core/run/commands.js';
import { choicePrompt, textPrompt } from '../parts/prompt.js';
import type { Action, View } from './action-kit.js';
import {
  confirm,
  isAnswerable,
  isRetriable,
  itemWithNeed,
  nameOf,
  needOf,
  onItem,
  openItem,
  selectedItem,
} from './action-kit.js';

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
    whenUnavailable: 'No change of plan waits for your approval.',
    run: (view) =>
      view.ask(
        choicePrompt(`Go ahead with the response to this drift? ${needOf(view, 'approval')?.reason}`, [
          { key: 'a', label: 'approve', choose: () => view.send({ name: 'approve' }) },
          { key: 'd', label: 'dismiss', choose: () => view.send({ name: 'dismiss' }) },
        ]),
      ),
  },
  onItem('a', 'answer', 'answer a question', {
    pick: (view) => (isAnswerable(selectedItem(view)) ? selectedItem(view) : itemWithNeed(view, 'question')),
    whenUnavailable: 'No question waits for you.',
    run: (view, { item, parked }) =>
      view.ask(
        textPrompt(`Answer ${nameOf(item)}: ${parked?.reason}`, (text) =>
          view.send({ name: 'answer', item: item.id, text }),
        ),
      ),
  }),
  onItem('y', 'accept', 'accept held work', {
    pick: (view) => itemWithNeed(view, 'held'),
    whenUnavailable: 'No work is held for you.',
    run: (view, itemState) => {
      const command: Command = { name: 'accept', item: itemState.item.id };
      if (itemState === selectedItem(view)) view.send(command);
      else confirm(view, `Accept the work on ${nameOf(itemState.item)}?`, 'accept', command);
    },
  }),
  onItem('R', 'reject', 'reject held work', {
    pick: (view) => itemWithNeed(view, 'held'),
    whenUnavailable: 'No work is held for you.',
    run: (view, { item }) =>
      view.ask(
        textPrompt(`What should change in ${nameOf(item)}?`, (text) =>
          view.send({ name: 'reject', item: item.id, text }),
        ),
      ),
  }),
  onItem('u', 'submit', 'submit your own work', {
    pick: (view) => itemWithNeed(view, 'taken'),
    whenUnavailable: 'You have taken no item.',
    run: (view, { item }) =>
      view.ask(
        choicePrompt(`Send your work on ${nameOf(item)} to the checks?`, [
          { key: 'y', label: 'submit', choose: () => view.perform(() => view.client.submit(item.id)) },
        ]),
      ),
  }),
  {
    ...onItem('v', 'diff', "view the item's diff", {
      pick: (view) => (selectedItem(view)?.attempts.length ? selectedItem(view) : itemWithNeed(view, 'held')),
      whenUnavailable: 'Select an item that has had an attempt.',
      run: (view, { item }) => view.open({ item: item.id }, 'Diff'),
    }),
    needs: 'nothing',
  },
  onItem('r', 'retry', 'retry: attempts back', {
    pick: (view) => (isRetriable(selectedItem(view)) ? selectedItem(view) : itemWithNeed(view, 'parked')),
    whenUnavailable: 'Select a parked, skipped or failing item to retry.',
    run: (view, itemState) => {
      const command: Command = { name: 'retry', item: itemState.item.id, allow: [] };
      if (itemState === selectedItem(view)) view.send(command);
      else confirm(view, `Retry ${nameOf(itemState.item)}?`, 'retry', command);
    },
  }),
  {
    key: 'p',
    needs: 'live run',
    help: 'pause or resume',
    label: ({ client }) => (client.state.run.paused ? 'resume' : 'pause'),
    run: (view) =>
      view.perform(() => view.client.send({ name: view.client.state.run.paused ? 'resume' : 'pause' })),
  },
  onItem('t', 'tell', 'tell its agent something', {
    pick: openItem,
    whenUnavailable: 'Select an open item to send a note to.',
    run: (view, { item }) =>
      view.ask(
        textPrompt(`A note for the agent on ${nameOf(item)}:`, (text) =>
          view.send({ name: 'tell', item: item.id, text }),
        ),
      ),
  }),
  onItem('T', 'take', 'take it over, in a shell', {
    pick: openItem,
    whenUnavailable: 'Select an open item to take.',
    run: (view, { item }) =>
      view.ask(
        choicePrompt(`Take ${nameOf(item)} from the fleet, and open a shell on its work?`, [
          { key: 'y', label: 'take', choose: () => view.handOverTerminal(() => view.client.take(item.id)) },
        ]),
      ),
  }),
  onItem('V', 'revert', 'revert a landed item', {
    pick: (view) => (selectedItem(view)?.status === 'landed' ? selectedItem(view) : undefined),
    whenUnavailable: 'Select a landed item to revert.',
    run: (view, { item }) =>
      view.ask(
        choicePrompt(`Revert ${nameOf(item)}, and reopen it?`, [
          { key: 'y', label: 'revert', choose: () => view.perform(() => view.client.revert(item.id)) },
        ]),
      ),
  }),
  onItem('x', 'kill', 'kill the attempt', {
    pick: (view) => (selectedItem(view)?.status === 'running' ? selectedItem(view) : undefined),
    whenUnavailable: 'Select a running item to kill its attempt.',
    run: (view, { item }) =>
      confirm(view, `Kill the attempt on ${nameOf(item)}? Its work is saved.`, 'kill', {
        name: 'kill',
        item: item.id,
      }),
  }),
  onItem('s', 'skip', 'skip the item', {
    pick: openItem,
    whenUnavailable: 'Select an open item to skip.',
    run: (view, { item }) => confirm(view, `Skip ${nameOf(item)}?`, 'skip', { name: 'skip', item: item.id }),
  }),
  {
    needs: 'live run',
    key: '+',
    aliases: ['='],
    help: 'one more worker',
    label: () => 'more',
    run: (view) => view.scale(1),
  },
  {
    needs: 'live run',
    key: '-',
    help: 'one worker fewer',
    label: () => 'fewer',
    run: (view) => view.scale(-1),
  },
  {
    key: 'A',
    help: 'add an item to the plan',
    needs: 'live run',
    label: () => 'add',
    run: (view) => view.ask(textPrompt('A new item:', (text) => view.send({ name: 'add', text }))),
  },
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
    needs: 'live run',
    key: 'e',
    help: 'edit the plan in $EDITOR',
    label: () => 'edit',
    run: (view) => view.handOverTerminal(() => view.client.editPlan()),
  },
  {
    needs: 'live run',
    key: 'd',
    help: 'detach: the run goes on',
    label: () => 'detach',
    run: (view) => view.shell.leave(),
  },
  {
    needs: 'live run',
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
      {
        key: 's',
        alias: 'ctrl-c',
        label: 'stop (or ctrl-c again)',
        choose: () => view.send({ name: 'stop' }),
      },
    ]),
  );
}
