import { formatDuration } from '../../../base/text.js';
import type { Attempt } from '../../../core/attempts/state.js';
import {
  byPlace,
  fleetSize,
  nameOfWorker,
  presentHosts,
  type WorkerPlace,
} from '../../../core/hosts/placement.js';
import { runClock } from '../../../core/run/clock.js';
import { countedTokens } from '../../../core/run/usage.js';
import { describeConsult } from '../../../report/describe-steering.js';
import { formatClock, formatCount } from '../../../report/figures.js';
import {
  cell,
  fit,
  gap,
  type Line,
  lineWidth,
  retone,
  span,
  spread,
  type Tone,
} from '../../../report/terminal/line.js';
import type { FleetClient } from '../../client.js';
import type { ItemNames } from '../item-names.js';
import type { Panel, Row } from './panel.js';

/** In a larger fleet, idle workers would push the busy ones out of sight. */
const MAX_WORKERS_LISTED_IDLE = 8;
const MAX_HOST_COLUMNS = 12;
const MIN_ITEM_COLUMNS = 12;
const MAX_ITEM_SHARE = 0.36;
const QUIET_MS = 60_000;

interface Cells {
  worker: string;
  item: Line;
  attempt: string;
  phase: [string, Tone?];
  doing: Line;
  time: string;
  tokens: string;
}

export function workersPanel(client: FleetClient, names: ItemNames, now: number): Panel {
  const { policy, hosts } = client.state;
  const { running } = client.state.attempts;
  const size = fleetSize(client.state);
  const machines = [{ name: undefined, workers: policy.workers }, ...presentHosts(client.state)];
  const attempts = [...running.values()];
  const lastPlaces = machines.map(({ name: host, workers: worker }) => ({ host, worker }));
  const placeColumns = Math.max(...[...lastPlaces, ...attempts].map((place) => placeName(place).length));

  const itemColumns = Math.max(MIN_ITEM_COLUMNS, ...attempts.map(({ item }) => lineWidth(names.line(item))));

  const layOut = (cells: Cells, columns: number): Line =>
    spread(
      [
        span(`${cells.worker.padStart(placeColumns)}  `, 'faint'),
        ...fit(cells.item, Math.min(itemColumns, Math.floor(columns * MAX_ITEM_SHARE))),
        gap(2),
        ...cell(cells.attempt, 3, cells.attempt === '1' ? 'faint' : 'warn'),
        ...cell(cells.phase[0], 8, cells.phase[1]),
        ...cells.doing,
      ],
      [span(cells.time.padStart(6)), span(cells.tokens.padStart(8), 'faint')],
      columns,
    );

  const rows: (Row & WorkerPlace)[] = attempts.map((attempt) => ({
    key: nameOfWorker(attempt),
    host: attempt.host,
    worker: attempt.worker,
    item: attempt.item,
    draw: (columns) =>
      layOut({ ...busyCells(client, attempt, now), item: names.line(attempt.item) }, columns),
  }));
  for (const { name: host, workers } of size <= MAX_WORKERS_LISTED_IDLE ? machines : []) {
    for (let worker = 1; worker <= workers; worker++) {
      const key = nameOfWorker({ host, worker });
      const text = `${placeName({ host, worker }).padStart(placeColumns)}  idle`;
      if (!rows.some((row) => row.key === key))
        rows.push({ key, host, worker, draw: () => [span(text, 'faint')] });
    }
  }
  for (const { name: host, absence } of hosts.values()) {
    if (absence)
      rows.push({
        key: `host ${host}`,
        host,
        worker: 0,
        text: `${host}: ${absence}`,
        draw: () => [span(`${host}: ${absence}`, 'warn')],
      });
  }
  const { consult } = client.state.scheduler;
  if (consult)
    rows.push({ key: 'scheduler', worker: 0, draw: () => [span(`${describeConsult(consult)}…`, 'accent')] });
  return {
    id: 'workers',
    title: 'Workers',
    note: `${running.size} of ${Math.max(size, running.size)} busy`,
    heading: (columns) => retone(layOut(HEADING, columns), 'faint'),
    rows: rows.sort(byPlace),
    wantedRows: 1 + Math.max(1, rows.length, Math.min(size, client.state.plan.backlog.size)),
    whenEmpty: 'All idle',
  };
}

const HEADING: Cells = {
  worker: '',
  item: [span('ITEM')],
  attempt: 'TRY',
  phase: ['PHASE'],
  doing: [span('DOING')],
  time: 'TIME',
  tokens: 'TOKENS',
};

function placeName({ host, worker }: WorkerPlace): string {
  return host === undefined ? String(worker) : `${host.slice(0, MAX_HOST_COLUMNS)} ${worker}`;
}

function busyCells(client: FleetClient, attempt: Attempt, now: number): Omit<Cells, 'item'> {
  const tokens = countedTokens(attempt.usage);
  const slot = client.live.slots.find(({ waiters }) =>
    waiters.some(({ label }) => label === nameOfWorker(attempt)),
  );
  const line = client.live.activity[attempt.id];
  // An agent's JSON answer or bill is meant for us, not for people.
  const activity = line?.startsWith('{"') ? undefined : line;

  const delay = slot ? `${slot.name.split(' ')[0]} slot` : describeSilence(client, attempt, now);
  return {
    worker: placeName(attempt),
    attempt: String(attempt.number),
    phase: slot ? ['waiting', 'warn'] : phaseOf(attempt),
    doing: [span(delay ? `(${delay}) ` : '', 'warn'), span(activity ?? '')],
    time: formatClock(Math.max(0, runClock(client.state, now) - attempt.startedAt)),
    tokens: tokens > 0 ? formatCount(tokens) : '-',
  };
}

function phaseOf(attempt: Attempt): [string, Tone] {
  if (attempt.cancelled || attempt.stop) return ['stopping', 'warn'];
  const { kind, phase } = attempt;
  return [kind !== 'work' && phase === 'agent' ? kind : phase, 'accent'];
}

function describeSilence(client: FleetClient, { id, startedAt }: Attempt, now: number): string | undefined {
  if (now - startedAt < QUIET_MS) return undefined;
  const quietMs = now - (client.lastOutputAt(id) ?? startedAt);
  return quietMs < QUIET_MS ? undefined : `quiet ${formatDuration(quietMs)}`;
}
