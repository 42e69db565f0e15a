import { nameOfGateRun, nameOfWorker } from '../../../core/hosts/placement.js';
import type { Live } from '../../../core/views/live.js';
import { cell, span } from '../../../report/terminal/line.js';
import type { FleetClient } from '../../client.js';
import type { Panel, Row, Subject } from './panel.js';

type Slot = Live['slots'][number];

/** Every kind's summary comes first, so that a short panel still shows them all. */
export function slotsPanel(client: FleetClient): Panel {
  const { slots } = client.live;
  const nameColumns = Math.max(0, ...slots.map(({ name }) => name.length));
  const claimRows = (side: 'holders' | 'waiters'): Row[] =>
    slots.flatMap((slot) =>
      slot[side].map(({ label, command }, index) => ({
        key: `${slot.name} ${side} ${index}`,
        ...subjectOf(client, label),
        text: `${label} ${side === 'holders' ? 'holds' : 'waits for'} a ${slot.name} slot:\n${command}`,
        draw: () => [
          ...cell(slot.name, nameColumns, 'faint'),
          ...(side === 'holders' ? cell('held', 5, 'accent') : cell('waits', 5, 'warn')),
          ...cell(label, 9),
          span(command, 'faint'),
        ],
      })),
    );
  return {
    id: 'slots',
    title: 'Slots',
    rows: [
      ...slots.map((slot) => summaryRow(slot, nameColumns)),
      ...claimRows('holders'),
      ...claimRows('waiters'),
    ],
    wantedRows: slots.reduce((rows, { size }) => rows + 1 + size, 1),
    whenEmpty: 'None',
  };
}

function summaryRow({ name, size, holders, waiters }: Slot, nameColumns: number): Row {
  return {
    key: name,
    draw: () => [
      ...cell(name, nameColumns),
      ...cell(`${holders.length}/${size}`, 5, holders.length > 0 ? 'accent' : 'faint'),
      span(waiters.length > 0 ? `${waiters.length} waiting  ` : '', 'warn'),
      span(holders.map(({ label }) => label).join(', ') || 'free', 'faint'),
    ],
  };
}

function subjectOf({ state }: FleetClient, label: string): Subject {
  const gate = [...state.gates.running.values()].find((run) => nameOfGateRun(run) === label);
  if (gate) return { gate: gate.id };
  return {
    item: [...state.attempts.running.values()].find((attempt) => nameOfWorker(attempt) === label)?.item,
  };
}
