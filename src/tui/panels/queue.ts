import { listOf } from '../../base/text.js';
import { fleetGateWidth, onHost } from '../../core/hosts/placement.js';
import { itemOf } from '../../core/queue/queries.js';
import type { QueueEntry } from '../../core/queue/state.js';
import type { State } from '../../core/state.js';
import { formatClock } from '../../report/figures.js';
import type { FleetClient } from '../client.js';
import { cell, span, spread, type Tone } from '../../report/terminal/line.js';
import type { GateRecord } from '../history.js';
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
export function queuePanel({ state, history }: FleetClient, now: number): Panel {
  const queued = state.queue.waiting.length + state.queue.chain.length;
  const ended = history.gates.slice(0, LISTED_GATES).filter(({ end }) => end);
  return {
    id: 'queue',
    title: 'Merge queue',
    note: queued > 0 ? `${queued} queued` : undefined,
    rows: [
      ...ungatedRow(state),
      ...[...[...state.gates.running.values()].reverse(), ...ended].map((gate) => gateRow(gate, now)),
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

function gateRow(gate: GateRecord, now: number): Row {
  const [verdict, tone] = gateVerdict(gate);
  const time = formatClock(Math.max(0, (gate.end?.at ?? now) - gate.startedAt));
  return {
    key: `gate ${gate.id}`,
    gate: gate.id,
    draw: (columns) =>
      spread(
        [
          ...cell(verdict, 8, tone),
          span(`${onHost(`#${gate.id}`, gate.host)} `, 'faint'),
          span(gateSubject(gate), gate.end ? 'faint' : 'plain'),
        ],
        [span(time, 'faint')],
        columns,
      ),
  };
}

function ungatedRow(state: State): Row[] {
  const gated = new Set([...state.gates.running.values()].flatMap(({ items }) => items));
  const entries = [...state.queue.chain.map(({ entry }) => entry), ...state.queue.waiting];
  const names = entries.map(nameOf).filter((name) => !gated.has(name));
  if (names.length === 0) return [];
  const draw = () => [...cell('○ next', 8), span(listOf(names, LISTED_ITEMS))];
  return [{ key: 'next', item: names.find((name) => state.plan.items.has(name)), draw }];
}

function nameOf(entry: QueueEntry): string {
  return itemOf(entry) ?? '(plan and signs)';
}
