import type { SetupRow } from '../core/views/live.js';
import { type Box, drawBox, shareRows } from './draw/box.js';
import { gap, type Line, span } from '../report/terminal/line.js';
import { wrap } from '../report/terminal/width.js';
import type { Panel, PanelId } from './panels/panel.js';
import type { Size } from './terminal.js';

const TWO_COLUMNS_FROM = 140;
const BORDER_FROM_ROWS = 30;
const LEFT_SHARE = 0.58;

/** How many rows a panel gets in each round of sharing. The focused one gets as many as the workers. */
const WEIGHTS: Record<PanelId, number> = {
  needs: 3,
  workers: 6,
  queue: 1,
  slots: 1,
  gauntlet: 4,
  plan: 2,
  events: 1,
};

interface Scene {
  focus: PanelId;
  setup: SetupRow[];
  draw(panel: Panel, box: Box): Line[];
}

/** A strip as wide as its column. */
interface Band {
  wanted: number;
  weight: number;
  draw(box: Box): Line[];
}

export function hasBorder({ rows }: Size): boolean {
  return rows >= BORDER_FROM_ROWS;
}

/** Fills exactly `size`. */
export function layOut(panels: Panel[], size: Size, scene: Scene): Line[] {
  const whole = { ...size, hasBorder: hasBorder(size) };
  const bands = (...ids: PanelId[]): Band[] =>
    panels.filter(({ id }) => ids.includes(id)).map((panel) => bandOf(panel, scene));
  if (panels.length === 1) return panels.flatMap((panel) => scene.draw(panel, whole));
  if (size.columns < TWO_COLUMNS_FROM) {
    const pair = pairOf(bands('queue'), bands('slots'));
    return stack([...bands('needs', 'workers'), pair, ...bands('gauntlet', 'plan', 'events')], whole);
  }
  const needs = bands('needs').flatMap(({ wanted, draw }) =>
    draw({ ...whole, rows: Math.min(wanted + edgeRows(whole), Math.floor(size.rows / 3)) }),
  );
  const setup = whole.hasBorder ? [setupBand(scene.setup, Math.floor(size.columns * (1 - LEFT_SHARE)))] : [];
  const right = [...bands('queue', 'slots', 'events'), ...setup];
  return [
    ...needs,
    ...pairOf(bands('workers', 'gauntlet', 'plan'), right).draw({ ...whole, rows: size.rows - needs.length }),
  ];
}

/** The last band takes what is left over. */
function stack(bands: Band[], box: Box): Line[] {
  const shares = shareRows(box.rows - bands.length * edgeRows(box), bands);
  let left = box.rows;
  return bands.flatMap((band, index) => {
    const rows = index === bands.length - 1 ? left : Math.min(left, (shares[index] ?? 0) + edgeRows(box));
    left -= rows;
    return band.draw({ ...box, rows });
  });
}

function pairOf(left: Band[], right: Band[]): Band {
  const both = [...left, ...right];
  return {
    wanted: Math.max(...both.map(({ wanted }) => wanted)),
    weight: Math.max(...both.map(({ weight }) => weight)),
    draw(box) {
      const columns = Math.floor(box.columns * LEFT_SHARE);
      const divider = box.hasBorder ? [] : [span('│', 'faint')];
      const rightRows = stack(right, { ...box, columns: box.columns - columns - divider.length });
      return stack(left, { ...box, columns }).map((row, index) => [
        ...row,
        ...divider,
        ...(rightRows[index] ?? []),
      ]);
    },
  };
}

function bandOf(panel: Panel, { focus, draw }: Scene): Band {
  return {
    wanted: panel.wantedRows,
    weight: WEIGHTS[panel.id === focus ? 'workers' : panel.id],
    draw: (box) => draw(panel, box),
  };
}

function setupBand(setup: SetupRow[], columns: number): Band {
  const labelColumns = Math.max(0, ...setup.map(({ label }) => (label === '' ? 0 : label.length + 2)));
  const body = setup.flatMap(({ label, text }) =>
    wrap(span(text).text, columns - labelColumns - 4)
      .slice(0, 2)
      .map((row, index) => [
        gap(1),
        index === 0 ? span(label.padEnd(labelColumns), 'faint') : gap(labelColumns),
        span(row),
      ]),
  );
  const draw = (box: Box): Line[] => drawBox(box, [span('This run', 'strong')], '', body, 'faint');
  return { wanted: body.length, weight: 2, draw };
}

function edgeRows(box: Box): number {
  return box.hasBorder ? 2 : 1;
}
