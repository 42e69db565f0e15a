import { Box, Text } from 'ink';
import { memo, type ReactElement } from 'react';
import { ACTIONS } from './actions.js';

type Entry = [keys: string, meaning: string];

const NAVIGATION_KEYS: Entry[] = [
  ['↑ ↓ j k', 'move or scroll'],
  ['PgUp PgDn', 'a page'],
  ['g G', 'first, last'],
  ['tab ← →', 'next panel or tab'],
  ['1-5 !', 'that panel or tab'],
  ['z', 'zoom the panel'],
  ['enter esc', 'open, go back'],
  ['/', 'filter the plan, search'],
  ['n N', 'next, previous match'],
  ['f', 'follow or hold a log'],
  ['[ ]', 'older, newer attempt'],
  ['q ctrl-c', 'quit: detach or stop'],
];

/** `facts` is one string, so that a new live frame with the same facts renders nothing. */
export const Help = memo(function Help({ facts }: { facts: string }): ReactElement {
  return (
    <Box flexDirection="column" paddingX={1} width="100%">
      <Box>
        <Keys title="Look" entries={NAVIGATION_KEYS} keyColumns={11} />
        <Keys title="Act" entries={ACTIONS.map(({ key, help }) => [key, help])} keyColumns={3} />
      </Box>
      <Box flexDirection="column" marginY={1}>
        <Text bold>This run</Text>
        {facts.split('\n').map((fact) => (
          <Text key={fact} wrap="truncate">
            {fact.trim()}
          </Text>
        ))}
      </Box>
      <Text dimColor>Any key goes back.</Text>
    </Box>
  );
});

function Keys({
  title,
  entries,
  keyColumns,
}: {
  title: string;
  entries: Entry[];
  keyColumns: number;
}): ReactElement {
  return (
    <Box flexDirection="column" width={39}>
      <Text bold>{title}</Text>
      {entries.map(([keys, meaning]) => (
        <Text key={keys} wrap="truncate">
          <Text bold color="cyan">
            {keys.padEnd(keyColumns)}
          </Text>
          {meaning}
        </Text>
      ))}
    </Box>
  );
}
