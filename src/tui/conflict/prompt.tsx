import { Box, Text, useApp, useInput } from 'ink';
import { type ReactElement, useRef, useState } from 'react';
import { oneLine, plural } from '../../base/text.js';
import { messageOf } from '../../base/user-error.js';
import type { HunkChoice } from '../../core/conflicts/hunks.js';
import type { ConflictedFile, ConflictSession } from '../../core/conflicts/session.js';
import { showScreen, useScreen } from '../screen.js';
import type { Streams } from '../terminal.js';
import { FileList } from './file-list.js';
import { KeyHints } from './key-hints.js';
import { filePanes, hunkPanes } from './layout.js';
import { Panes } from './panes.js';

const CHOICES: Record<string, HunkChoice> = { o: 'ours', t: 'theirs', b: 'both' };
const MAX_FILE_ROWS = 5;
/** The title, the position, the message and two rows of keys. */
const FIXED_ROWS = 5;

/** Returns the run's reply, or undefined if the user left the conflict for later. */
export async function promptResolution(
  resolution: ConflictSession,
  streams: Streams,
): Promise<string | undefined> {
  let reply: string | undefined;
  const onReply = (text: string): void => {
    reply = text;
  };
  await showScreen(
    <Prompt resolution={resolution} initial={await resolution.files()} onReply={onReply} />,
    streams,
  );
  return reply;
}

interface Props {
  resolution: ConflictSession;
  initial: ConflictedFile[];
  onReply(text: string): void;
}

interface View {
  files: ConflictedFile[];
  file: number;
  hunk: number;
  scroll: number;
  /** Set while a hint for the resolver is being typed. */
  hint?: string;
  message?: string;
}

function Prompt({ resolution, initial, onReply }: Props): ReactElement {
  const { exit } = useApp();
  const { rows, columns, suspend } = useScreen();
  const [view, setView] = useState<View>(focusOpen({ files: initial, file: 0, hunk: 0, scroll: 0 }));
  // Keys can come faster than git answers, and each must act on the result of the one before.
  const latest = useRef({ view, turn: Promise.resolve(), isOver: false });

  const show = (next: View): void => {
    latest.current.view = next;
    setView(next);
  };
  const leave = (reply?: string): void => {
    latest.current.isOver = true;
    if (reply !== undefined) onReply(reply);
    exit();
  };
  const change = async (edit: Promise<void>): Promise<void> => {
    await edit;
    show(focusOpen({ ...latest.current.view, files: await resolution.files(), scroll: 0 }));
  };

  const typeHint = async (now: View, hint: string, key: string): Promise<void> => {
    if (key === 'enter') leave(await resolution.askResolver(hint));
    else if (key === 'escape') show({ ...now, hint: undefined });
    else if (key === 'backspace') show({ ...now, hint: [...hint].slice(0, -1).join('') });
    else if ([...key].length === 1) show({ ...now, hint: hint + key });
  };

  const press = async (key: string): Promise<void> => {
    const now = { ...latest.current.view, message: undefined };
    const file = now.files[now.file];
    const choice = CHOICES[key.toLowerCase()];
    show(now);
    if (now.hint !== undefined) await typeHint(now, now.hint, key);
    else if (key === 'q' || key === 'escape') leave();
    else if (key === 'enter') {
      show({ ...now, message: 'Checking the resolution…' });
      leave(await resolution.submit());
    } else if (key === 'r' && resolution.isItem) leave(await resolution.redo());
    else if (key === 'x' && resolution.isItem) leave(await resolution.skip());
    else if (key === 'a' && resolution.hasResolver) show({ ...now, hint: '' });
    else if (key === 'u') await change(resolution.startOver());
    else if (key === 's') await change(suspend(() => resolution.shell()));
    else if (file && key === 'e') await change(suspend(() => resolution.edit(file.path)));
    else if (file && key === 'm') await change(suspend(() => resolution.mergetool(file.path)));
    else if (file && choice && !file.isResolved) {
      const isOneHunk = key === key.toLowerCase() && file.hunks.length > 0;
      await change(
        isOneHunk ? resolution.takeHunk(file.path, now.hunk, choice) : resolution.takeFile(file.path, choice),
      );
    } else show(moved(now, key));
  };

  useInput((input, key) => {
    const named = Object.entries({
      enter: key.return,
      escape: key.escape || (key.ctrl && input === 'c'),
      backspace: key.backspace || key.delete,
      tab: key.tab,
      up: key.upArrow,
      down: key.downArrow,
      left: key.leftArrow,
      right: key.rightArrow,
    }).find(([, isPressed]) => isPressed)?.[0];
    for (const pressed of named ? [named] : [...(key.ctrl ? '' : input)]) {
      latest.current.turn = latest.current.turn
        .then(() => (latest.current.isOver ? undefined : press(pressed === '\r' ? 'enter' : pressed)))
        .catch((error: unknown) =>
          show({ ...latest.current.view, hint: undefined, message: messageOf(error) }),
        );
    }
  });

  const file = view.files[view.file];
  const hunk = file?.hunks[view.hunk];
  const open = view.files.filter(({ isResolved }) => !isResolved).length;
  const fileRows = Math.min(view.files.length, MAX_FILE_ROWS);
  const panes = hunk ? hunkPanes(hunk, resolution.subject) : file ? filePanes(file, resolution.subject) : [];
  return (
    <Box flexDirection="column" width={columns} height={rows}>
      <Text bold inverse wrap="truncate">
        {` Conflict: ${oneLine(resolution.subject)}: ${oneLine(resolution.title)} `}
      </Text>
      <FileList files={view.files} selected={view.file} rows={fileRows} />
      <Text dimColor wrap="truncate">
        {hunk ? `Hunk ${view.hunk + 1} of ${file?.hunks.length}, at line ${hunk.line}` : ' '}
      </Text>
      <Panes
        panes={panes}
        scroll={view.scroll}
        rows={Math.max(1, rows - fileRows - FIXED_ROWS)}
        columns={columns}
      />
      <Text
        bold
        color={view.message || open > 0 ? 'yellow' : 'green'}
        wrap={view.hint === undefined ? 'truncate' : 'truncate-start'}
      >
        {statusLine(view, open)}
      </Text>
      <KeyHints isItem={resolution.isItem} hasResolver={resolution.hasResolver} />
    </Box>
  );
}

function statusLine({ hint, message }: View, open: number): string {
  if (hint !== undefined) return `Hint for the agent (enter sends, esc cancels): ${hint}▏`;
  if (message) return oneLine(message, 400);
  return open > 0
    ? `${plural(open, 'file')} left to resolve`
    : 'All resolved. Press enter to gate it and land it.';
}

/** Stays on the file while it has something left, then goes to the next that does. */
function focusOpen(view: View): View {
  const current = view.files[view.file];
  if (current && !current.isResolved)
    return { ...view, hunk: Math.max(0, Math.min(view.hunk, current.hunks.length - 1)) };
  const next = view.files.findIndex(({ isResolved }) => !isResolved);
  return { ...view, file: next === -1 ? view.file : next, hunk: 0 };
}

function moved(view: View, key: string): View {
  const hunks = view.files[view.file]?.hunks ?? [];
  const around = (index: number, count: number): number => (count === 0 ? 0 : (index + count) % count);
  if (key === 'tab') return { ...view, file: around(view.file + 1, view.files.length), hunk: 0, scroll: 0 };
  if (key === 'right') return { ...view, hunk: around(view.hunk + 1, hunks.length), scroll: 0 };
  if (key === 'left') return { ...view, hunk: around(view.hunk - 1, hunks.length), scroll: 0 };
  const { ours = '', base = '', theirs = '' } = hunks[view.hunk] ?? {};
  const longest = Math.max(...[ours, base, theirs].map((text) => text.split('\n').length));
  if (key === 'down' || key === 'j') return { ...view, scroll: Math.min(view.scroll + 1, longest) };
  return key === 'up' || key === 'k' ? { ...view, scroll: Math.max(0, view.scroll - 1) } : view;
}
