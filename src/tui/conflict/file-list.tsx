import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { oneLine, plural } from '../../base/text.js';
import type { ConflictedFile } from '../../core/conflicts/session.js';

interface Props {
  files: ConflictedFile[];
  selected: number;
  rows: number;
}

export function FileList({ files, selected, rows }: Props): ReactElement {
  const first = Math.max(0, Math.min(selected - Math.floor(rows / 2), files.length - rows));
  return (
    <Box flexDirection="column" height={rows}>
      {files.slice(first, first + rows).map((file, index) => (
        <Text key={file.path} wrap="truncate" bold={first + index === selected}>
          {first + index === selected ? '›' : ' '}{' '}
          <Text color={file.isResolved ? 'green' : 'yellow'}>{file.isResolved ? '✓' : '!'}</Text>{' '}
          {oneLine(file.path)}
          <Text dimColor>{`  ${file.kind}, ${progressOf(file)}`}</Text>
        </Text>
      ))}
    </Box>
  );
}

function progressOf({ isResolved, hunks }: ConflictedFile): string {
  if (isResolved) return 'resolved';
  return hunks.length > 0 ? `${plural(hunks.length, 'hunk')} left` : 'take a side';
}
