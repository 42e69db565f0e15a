import { listOf } from '../../../base/text.js';
import { fleetGateWidth, onHost } from '../../../core/hosts/placement.js';
import { itemOf } from '../../../core/queue/queries.js';
import type { QueueEntry } from '../../../core/queue/state.js';
import type { State } from '../../../core/state.js';
import { formatClock } from '../../../report/figures.js';
import { cell, span, spread, type Tone } from '../../../report/terminal/line.js';
import type { FleetClient } from '../../client.js';
import type { GateRecord } from '../../history.js';
import type { ItemNames } from '../item-names.js';
import type { Panel, Row } from './panel.js';

const LISTED_GATES = 100;
const LISTED_ITEMS = 12;
const SPARE_ROWS = 6;

const VERDICTS: Record<NonNullable<GateRecord['end']>['verdict'], [string, Tone]> = {
  green: ['✓ green', 'good'],
  red: ['✗ red', 'bad'],
  cancelled: ['- cut', 'faint'],
};

/** From the top: what waits for a gate run, the runs under way, and those that ended. */
export function queuePanel({ state, history }: FleetClient, names: ItemNames, now: number): Panel {
  const queued = state.queue.waiting.length + state.queue.chain.length;
  const ended = history.gates.slice(0, LISTED_GATES).filter(({ end }) => end);
  return {
    id: 'queue',
    title: 'Merge queue',
    note: queued > 0 ? `${queued} queued` : undefined,
    rows: [
      ...ungatedRow(state, names),
      ...[...[...state.gates.running.values()].reverse(), ...ended].map((gate) => gateRow(gate, names, now)),
    ],
    wantedRows: fleetGateWidth(state) + SPARE_ROWS,
    whenEmpty: 'Empty',
  };
}

export function gateVerdict({ end }: GateRecord): [string, Tone] {
  return end ? VERDICTS[end.verdict] : ['● gating', 'accent'];
}

export function gateSubject({ purpose, items }: GateRecord): string {
  if (purpose === 'goal') return 'the goal';
  if (purpose === 'narrow') return `failing tests only${items.length > 0 ? `: ${listOf(items)}` : ''}`;
  const what = items.length > 0 ? listOf(items, LISTED_ITEMS) : 'the green line';
  return purpose === 'batch' || purpose === 'line' ? what : `${purpose}: ${what}`;
}

function gateRow(gate: GateRecord, names: ItemNames, now: number): Row {
  const [verdict, tone] = gateVerdict(gate);
  const time = formatClock(Math.max(0, (gate.end?.at ?? now) - gate.startedAt));
  return {
    key: `gate ${gate.id}`,
    gate: gate.id,
    draw: (columns) =>
      spread(
        [
          ...cell(verdict, 8, tone),
          span(`${onHost(`run ${gate.id}`, gate.host)} `, 'faint'),
          span(names.shorten(gateSubject(gate)), gate.end ? 'faint' : 'plain'),
        ],
        [span(time, 'faint')],
        columns,
      ),
  };
}

function ungatedRow(state: State, itemNames: ItemNames): Row[] {
  const gated = new Set([...state.gates.running.values()].flatMap(({ items }) => items));
  const entries = [...state.queue.chain.map(({ entry }) => entry), ...state.queue.waiting];
  const names = entries.map(nameOf).filter((name) => !gated.has(name));
  if (names.length === 0) return [];
  const draw = () => [...cell('○ next', 8), span(itemNames.shorten(listOf(names, LISTED_ITEMS)))];
  return [
    {
      key: 'next',
      item: names.find((name) => state.plan.items.has(name)),
      text: `Waiting for a gate run:\n${names.join('\n')}`,
      draw,
    },
  ];
}

function nameOf(entry: QueueEntry): string {
  return itemOf(entry) ?? '(plan and signs)';
}
