import { itemTitle, shownStatus, statusBadge } from '../../../report/terminal/item.js';
import type { Tone } from '../../../report/terminal/line.js';
import { gap, type Line, span } from '../../../report/terminal/line.js';
import type { FleetClient } from '../../client.js';
import type { GateRecord } from '../../history.js';
import type { Text } from '../../parts/pager.js';
import type { Subject } from '../panels/panel.js';
import { gateSubject, gateVerdict } from '../panels/queue.js';
import { diffText, fixedText, logText, storyText } from './texts.js';

/** One attempt's transcript, say, among those of an item. */
export interface Page {
  key: string;
  label?: string;
  open(onLoad: () => void): Text;
}

export interface Tab {
  name: string;
  /** Oldest first, and never none. */
  pages: Page[];
}

/** What there is to read about a subject just now. */
export function tabsOf(client: FleetClient, subject: Subject): { title: Line; tabs: Tab[] } {
  const { title, tabs } = ownTabs(client, subject);
  const { text } = subject;
  return { title, tabs: text === undefined ? tabs : [...tabs, tab('In full', [], text, 'plain')] };
}

function ownTabs(client: FleetClient, { item, gate, need }: Subject): { title: Line; tabs: Tab[] } {
  if (item !== undefined) return itemTabs(client, item);
  const run = client.history.gates.find(({ id }) => id === gate);
  if (run) {
    const title = [
      span(`Gate run ${run.id}  `, 'strong'),
      span(...gateVerdict(run)),
      span(`  ${gateSubject(run)}`),
    ];
    return { title, tabs: [{ name: 'Output', pages: [gatePage(client, run)] }] };
  }
  if (!need) return { title: [], tabs: [] };
  const page = {
    key: 'need',
    open: () => fixedText([need.reason, need.remedy, need.evidence].filter(Boolean).join('\n\n')),
  };
  return { title: [span('Needs you', 'strong')], tabs: [{ name: 'Why', pages: [page] }] };
}

function itemTabs(client: FleetClient, id: string): { title: Line; tabs: Tab[] } {
  const itemState = client.state.plan.items.get(id);
  const attempts = itemState?.attempts ?? [];
  const gates = client.history.gates.filter(({ items }) => items.includes(id)).reverse();
  const perAttempt = (name: string, open: (attempt: number, onLoad: () => void) => Text): Tab =>
    tab(
      name,
      attempts.map((attempt) => ({
        key: `${name} ${attempt.id}`,
        label: `attempt ${attempt.number} of ${attempts.at(-1)?.number}`,
        open: (onLoad) => open(attempt.id, onLoad),
      })),
      'No attempt yet.',
    );

  return {
    title: itemState
      ? [...statusBadge(shownStatus(itemState, client.link !== 'over')), gap(2), ...itemTitle(itemState.item)]
      : [span(id)],
    tabs: [
      perAttempt('Transcript', (attempt) => logText(client, { kind: 'attempt', id: attempt })),
      perAttempt('Diff', (attempt, onLoad) => diffText(client, attempt, onLoad)),
      tab(
        'Gates',
        gates.map((run) => gatePage(client, run)),
        'It has been in no gate run yet.',
      ),
      { name: 'Attempts', pages: [{ key: 'attempts', open: () => storyText(client, id) }] },
    ],
  };
}

function gatePage(client: FleetClient, run: GateRecord): Page {
  return {
    key: `gate ${run.id}`,
    label: `gate run ${run.id}: ${gateVerdict(run)[0]}`,
    open: () => logText(client, { kind: 'gate', id: run.id }),
  };
}

function tab(name: string, pages: Page[], whenEmpty: string, tone: Tone = 'faint'): Tab {
  return {
    name,
    pages: pages.length > 0 ? pages : [{ key: name, open: () => fixedText(whenEmpty, tone) }],
  };
}
