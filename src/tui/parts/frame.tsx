import { Box } from 'ink';
import type { ReactElement } from 'react';
import { fit, type Line, lineWidth, span } from '../../report/terminal/line.js';
import type { Size } from '../terminal.js';
import { Rows } from './rows.js';

const BORDER_FROM_ROWS = 30;
const BORDERS = {
  faint: { borderDimColor: true },
  accent: { borderColor: 'cyan' },
  warn: { borderColor: 'yellow' },
  bad: { borderColor: 'red' },
} as const;

export interface FrameSize extends Size {
  /** Without a border, a frame is only a titled rule, which saves a row on a small screen. */
  hasBorder: boolean;
}

interface Props extends FrameSize {
  title: Line;
  /** Goes at the right end of the title's row. */
  corner?: string;
  tone: keyof typeof BORDERS;
  lines: readonly Line[];
}

export function framed(size: Size): FrameSize {
  return { ...size, hasBorder: size.rows >= BORDER_FROM_ROWS };
}

/** The room for lines. */
export function inside({ columns, rows, hasBorder }: FrameSize): Size {
  return hasBorder ? { columns: columns - 3, rows: rows - 2 } : { columns: columns - 1, rows: rows - 1 };
}

export function edgeRows({ hasBorder }: FrameSize): number {
  return hasBorder ? 2 : 1;
}

/** A titled box of exactly this size. */
export function Frame(props: Props): ReactElement | null {
  const { columns, rows, hasBorder, tone, lines } = props;
  if (rows < 1) return null;
  const room = inside(props);
  return (
    <Box flexDirection="column" width={columns} height={rows} flexShrink={0}>
      <Rows lines={[titleRow(props)]} columns={columns} />
      {rows > 1 && (
        <Box
          flexDirection="column"
          height={rows - 1}
          {...(hasBorder && { borderStyle: 'round', borderTop: false, ...BORDERS[tone] })}
        >
          <Rows lines={lines.slice(0, room.rows)} columns={room.columns} />
        </Box>
      )}
    </Box>
  );
}

/** Ink's borders take no title. */
function titleRow({ columns, hasBorder, title, corner, tone }: Props): Line {
  const end = [span(corner ? ` ${corner} ` : '', 'faint'), span(hasBorder ? '─╮' : '──', tone)];
  const room = columns - lineWidth(end) - 4;
  const shown = fit(title, Math.min(room, lineWidth(title)));
  return [
    span(hasBorder ? '╭─ ' : '── ', tone),
    ...shown,
    span(` ${'─'.repeat(Math.max(0, room - lineWidth(shown)))}`, tone),
    ...end,
  ];
}
