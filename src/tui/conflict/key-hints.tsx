import { Text } from 'ink';
import type { ReactElement } from 'react';
import type { ConflictSession } from '../../core/conflicts/session.js';

type Hint = [key: string, action: string];

const RESOLVING_KEYS: Hint[] = [
  ['o', 'ours'],
  ['t', 'theirs'],
  ['b', 'both'],
  ['O/T/B', 'whole file'],
  ['e', 'edit'],
  ['m', 'mergetool'],
  ['s', 'shell'],
];

/** Two rows, which fit 80 columns. */
export function KeyHints({
  isItem,
  hasResolver,
}: Pick<ConflictSession, 'isItem' | 'hasResolver'>): ReactElement {
  const others: (Hint | false)[] = [
    ['←→', 'hunk'],
    ['tab', 'file'],
    ['u', 'undo all'],
    hasResolver && ['a', 'ask agent'],
    isItem && ['r', 'redo'],
    isItem && ['x', 'skip'],
    ['q', 'later'],
  ];
  return (
    <>
      <Row hints={RESOLVING_KEYS} />
      <Row hints={others.filter((hint) => hint !== false)} />
    </>
  );
}

function Row({ hints }: { hints: Hint[] }): ReactElement {
  return (
    <Text wrap="truncate">
      {hints.map(([key, action]) => (
        <Text key={key}>
          <Text bold color="cyan">{` ${key}`}</Text>
          <Text dimColor>{` ${action} `}</Text>
        </Text>
      ))}
    </Text>
  );
}
