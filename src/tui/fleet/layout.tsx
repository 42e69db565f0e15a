import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import type { Live } from '../../core/views/live.js';
import { hang } from '../../report/terminal/layout.js';
import { span } from '../../report/terminal/line.js';
import type { FrameSize } from '../parts/frame.js';
import { edgeRows, Frame } from '../parts/frame.js';
import { shareRows } from '../parts/share-rows.js';
import type { Overview } from './overview.js';
import { PanelView, pageRowsOf } from './panel-view.js';
import type { Panel, PanelId } from './panels/panel.js';

const TWO_COLUMNS_FROM = 140;
const LEFT_SHARE = 0.58;
const SETUP_ROWS_EACH = 2;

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

/** A strip as wide as its column. */
interface Band {
  key: string;
  wanted: number;
  weight: number;
  draw(size: FrameSize): ReactNode;
}

/** The overview's panels, which fill exactly this size. */
export function Panels({
  overview,
  live,
  ...size
}: FrameSize & { overview: Overview; live: Live }): ReactNode {
  const bands = (...ids: PanelId[]): Band[] =>
    overview.shown.filter(({ id }) => ids.includes(id)).map((panel) => bandOf(panel, overview));
  if (overview.isZoomed) return <Stack {...size} bands={bands(overview.focus)} />;
  if (size.columns < TWO_COLUMNS_FROM) {
    const middle = bands('slots').length > 0 ? [pairOf(bands('queue'), bands('slots'))] : bands('queue');
    return (
      <Stack
        {...size}
        bands={[...bands('needs', 'workers'), ...middle, ...bands('gauntlet', 'plan', 'events')]}
      />
    );
  }
  const [needs] = bands('needs');
  const needsRows = needs ? Math.min(needs.wanted + edgeRows(size), Math.floor(size.rows / 3)) : 0;
  const setup = size.hasBorder ? setupBands(live, Math.floor(size.columns * (1 - LEFT_SHARE))) : [];
  const pair = pairOf(bands('workers', 'gauntlet', 'plan'), [...bands('queue', 'slots', 'events'), ...setup]);
  return (
    <>
      {needs?.draw({ ...size, rows: needsRows })}
      {pair.draw({ ...size, rows: size.rows - needsRows })}
    </>
  );
}

/** The last band takes what is left over. */
function Stack({ bands, ...size }: FrameSize & { bands: Band[] }): ReactElement {
  const shares = shareRows(size.rows - bands.length * edgeRows(size), bands);
  let left = size.rows;
  return (
    <Box flexDirection="column" width={size.columns} height={size.rows} flexShrink={0}>
      {bands.map((band, index) => {
        const rows =
          index === bands.length - 1 ? left : Math.min(left, (shares[index] ?? 0) + edgeRows(size));
        left -= rows;
        return (
          <Box key={band.key} flexShrink={0}>
            {rows > 0 && band.draw({ ...size, rows })}
          </Box>
        );
      })}
    </Box>
  );
}

function pairOf(left: Band[], right: Band[]): Band {
  const both = [...left, ...right];
  return {
    key: 'pair',
    wanted: Math.max(...both.map(({ wanted }) => wanted)),
    weight: Math.max(...both.map(({ weight }) => weight)),
    draw(size) {
      const columns = Math.floor(size.columns * LEFT_SHARE);
      const divider = size.hasBorder ? 0 : 1;
      return (
        <Box flexShrink={0}>
          <Stack {...size} columns={columns} bands={left} />
          {divider > 0 && (
            <Box
              width={1}
              borderStyle="single"
              borderDimColor
              borderTop={false}
              borderBottom={false}
              borderRight={false}
            />
          )}
          <Stack {...size} columns={size.columns - columns - divider} bands={right} />
        </Box>
      );
    },
  };
}

function bandOf(panel: Panel, overview: Overview): Band {
  const isFocused = panel.id === overview.focus;
  const cursor = overview.cursorOf(panel.id);
  return {
    key: panel.id,
    wanted: panel.wantedRows,
    weight: WEIGHTS[isFocused ? 'workers' : panel.id],
    draw: (size) => (
      <PanelView
        {...size}
        panel={panel}
        top={cursor.scroll(panel.rows.length, pageRowsOf(panel, size))}
        selected={cursor.index}
        isFocused={isFocused}
      />
    ),
  };
}

/** An older supervisor sends only printed lines. They are shown without the headline, which repeats the header. */
function setupBands({ setup, facts }: Live, columns: number): Band[] {
  const rows = setup ?? facts.slice(1).map((line) => ({ label: '', text: line.trim() }));
  const labelColumns = Math.max(0, ...rows.map(({ label }) => (label === '' ? 0 : label.length + 2)));
  const lines = rows.flatMap(({ label, text }) =>
    hang([span(` ${label.padEnd(labelColumns)}`, 'faint')], [span(text)], columns - 3).slice(
      0,
      SETUP_ROWS_EACH,
    ),
  );
  const draw = (size: FrameSize): ReactElement => (
    <Frame {...size} title={[span('This run', 'strong')]} tone="faint" lines={lines} />
  );
  return rows.length > 0 ? [{ key: 'setup', wanted: lines.length, weight: 2, draw }] : [];
}
