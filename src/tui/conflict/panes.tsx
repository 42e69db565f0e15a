import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { shareRows } from '../draw/box.js';
import { type Pane, type PaneKind, visibleLines } from './layout.js';

const COLOURS: Record<PaneKind, string | undefined> = {
  ours: 'green',
  base: 'gray',
  theirs: 'cyan',
  note: undefined,
};

/** Below this, three columns would cut most lines of code short. */
const SIDE_BY_SIDE_COLUMNS = 150;

interface Props {
  panes: Pane[];
  scroll: number;
  rows: number;
  columns: number;
}

export function Panes({ panes, scroll, rows, columns }: Props): ReactElement {
  const isWide = columns >= SIDE_BY_SIDE_COLUMNS;
  const width = isWide ? Math.floor(columns / panes.length) : columns;
  const heights = isWide
    ? panes.map(() => rows - 1)
    : shareRows(
        rows - panes.length,
        panes.map(({ lines }) => ({ wanted: lines.length, weight: 1 })),
      ).map((height) => Math.max(1, height));
  return (
    <Box flexDirection={isWide ? 'row' : 'column'} height={rows} overflow="hidden">
      {panes.map(({ kind, title, lines }, index) => (
        <Box key={kind} flexDirection="column" width={width} flexShrink={0}>
          <Text color={COLOURS[kind]} bold wrap="truncate">
            {title && `┌ ${title}`}
          </Text>
          <Text>
            {visibleLines(lines, scroll, heights[index] ?? 1, width - 3)
              .map((line) => `${title ? '│' : ' '} ${line}`)
              .join('\n')}
          </Text>
        </Box>
      ))}
    </Box>
  );
}
