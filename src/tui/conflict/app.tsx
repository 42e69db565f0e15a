import { Box, useApp } from 'ink';
import { type ReactElement, useMemo, useReducer, useState } from 'react';
import { plural } from '../../base/text.js';
import type { ConflictSession } from '../../core/conflicts/session.js';
import { type Line, span, spread } from '../../report/terminal/line.js';
import type { FrameSize } from '../parts/frame.js';
import { edgeRows, framed } from '../parts/frame.js';
import { Page } from '../parts/page.js';
import { TextFrame } from '../parts/text-frame.js';
import { showScreen, useScreen } from '../screen.js';
import type { Streams } from '../terminal.js';
import { useKeys } from '../use-keys.js';
import { ConflictView, failureBody } from './conflict-view.js';
import { FileList } from './file-list.js';
import { hintsOf } from './keys.js';

const LIST_BESIDE_FROM = 140;
const LIST_COLUMNS = 38;
const MAX_FILE_ROWS = { short: 3, tall: 8 };
const FAILURE_SHARE = 0.3;

/** Returns the run's reply, or undefined if the user left the conflict for later. */
export async function promptResolution(
  session: ConflictSession,
  streams: Streams,
): Promise<string | undefined> {
  let reply: string | undefined;
  const onReply = (text: string | undefined): void => {
    reply = text;
  };
  await showScreen(<App session={session} onReply={onReply} />, streams);
  return reply;
}

function App({ session, onReply }: { session: ConflictSession; onReply(text?: string): void }): ReactElement {
  const { exit } = useApp();
  const { columns, suspend } = useScreen();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [view] = useState(() => {
    const leave = (reply?: string): void => {
      onReply(reply);
      exit();
    };
    return new ConflictView(session, { suspend, redraw, leave });
  });
  useKeys((press) => view.press(press));

  const hints = view.overlay ? [{ key: 'esc', label: 'back' }] : hintsOf(session, view.openFiles === 0);
  return (
    <Page header={[headerLine(view, columns)]} hints={hints} dialogue={view.dialogue}>
      {(size) =>
        view.overlay ? (
          <TextFrame {...framed(size)} {...view.overlay} />
        ) : (
          <Frames {...framed(size)} view={view} />
        )
      }
    </Page>
  );
}

function Frames({ view, ...size }: FrameSize & { view: ConflictView }): ReactElement {
  const { files, selected, body, session } = view;
  const failure = useMemo(() => session.failure && failureBody(session.failure), [session]);
  const isBeside = size.columns >= LIST_BESIDE_FROM;
  const columns = isBeside ? size.columns - LIST_COLUMNS : size.columns;
  const listRows = isBeside
    ? 0
    : Math.min(files.length, size.hasBorder ? MAX_FILE_ROWS.tall : MAX_FILE_ROWS.short) + edgeRows(size);
  const failureRows = failure ? Math.floor(size.rows * FAILURE_SHARE) : 0;
  return (
    <Box flexDirection={isBeside ? 'row' : 'column'} flexShrink={0}>
      <FileList
        {...size}
        {...(isBeside ? { columns: LIST_COLUMNS } : { rows: listRows })}
        files={files}
        selected={selected}
      />
      <Box flexDirection="column" flexShrink={0}>
        {failure && <TextFrame {...size} {...failure} tone="bad" columns={columns} rows={failureRows} />}
        <TextFrame {...size} {...body} columns={columns} rows={size.rows - listRows - failureRows} />
      </Box>
    </Box>
  );
}

function headerLine({ session, files, openFiles }: ConflictView, columns: number): Line {
  const name = session.name.startsWith('#') ? session.name : `${session.name}: ${session.title}`;
  const progress =
    openFiles > 0
      ? span(`${plural(openFiles, 'file')} left of ${files.length} `, 'warn')
      : span(files.length > 0 ? 'All resolved ' : '', 'good');
  return spread([span(' Conflict  ', 'title'), span(name, 'strong')], [progress], columns);
}
