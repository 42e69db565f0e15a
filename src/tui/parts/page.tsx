import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { type Line, span } from '../../report/terminal/line.js';
import { useScreen } from '../screen.js';
import type { Size } from '../terminal.js';
import type { Dialogue } from './dialogue.js';
import { footerLines, footerRows, type Hint } from './hints.js';
import { Rows } from './rows.js';

const SMALLEST: Size = { columns: 40, rows: 12 };

interface Props {
  header: Line[];
  hints: Hint[];
  dialogue: Dialogue;
  /** Draws the body in the room that is left. */
  children(size: Size): ReactNode;
}

/** A whole screen: its header, its body, and the keys that apply. */
export function Page({ header, hints, dialogue, children }: Props): ReactElement {
  const { columns, rows } = useScreen();
  const footer = footerLines(hints, columns);
  const foot = dialogue.cover({ columns, rows }, footer).slice(-rows);
  const size = { columns, rows: rows - header.length - footerRows(columns) };
  const isTooSmall = columns < SMALLEST.columns || rows < SMALLEST.rows;
  return (
    <Box flexDirection="column" width={columns} height={rows}>
      <Rows
        lines={[...header, ...(isTooSmall ? [[span(' Too small for more.', 'faint')]] : [])].slice(0, rows)}
        columns={columns}
      />
      {!isTooSmall && children(size)}
      {/* A prompt or a message covers the body's last rows, so that nothing jumps. */}
      <Box position="absolute" flexDirection="column" marginTop={rows - foot.length}>
        <Rows lines={foot} columns={columns} isOpaque />
      </Box>
    </Box>
  );
}
