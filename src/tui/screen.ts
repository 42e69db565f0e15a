import { PassThrough, Writable } from 'node:stream';
import { render } from 'ink';
import { createContext, createElement, type ReactElement, useContext } from 'react';
import { HasColour } from './parts/rows.js';
import { onStopSignal } from './stop-signals.js';
import { type Size, type Streams, Terminal } from './terminal.js';

export interface Screen extends Size {
  /** Gives the terminal to another program or screen, and comes back with all state kept. */
  suspend<Result>(task: () => Promise<Result>): Promise<Result>;
}

const ScreenContext = createContext<Screen | undefined>(undefined);

/** Renders again when the terminal is resized. An element may fill every row. */
export function useScreen(): Screen {
  const screen = useContext(ScreenContext);
  if (!screen) throw new Error('useScreen needs showScreen around it');
  return screen;
}

/**
 * Shows an element on the alternate screen until it calls Ink's `exit`, throws, or a signal comes, and returns that
 * signal. Ctrl-C is a key like any other. The terminal is restored on every way out.
 */
export async function showScreen(
  element: ReactElement,
  streams: Streams,
): Promise<NodeJS.Signals | undefined> {
  const keyboard = inkInput();
  const terminal = new Terminal(streams, (text) => keyboard.write(text));
  let isSuspended = false;
  let ending: NodeJS.Signals | undefined;

  const suspend: Screen['suspend'] = async (task) => {
    isSuspended = true;
    terminal.release();
    try {
      return await task();
    } finally {
      if (isSuspended) {
        isSuspended = false;
        terminal.take();
        onResize();
      }
    }
  };

  const tree = (): ReactElement =>
    createElement(
      ScreenContext,
      { value: { ...terminal.size, suspend } },
      createElement(HasColour, { value: !process.env.NO_COLOR }, element),
    );
  const onResize = (): void => {
    ink.rerender(tree());
    terminal.repaint();
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    // A Ctrl-C typed in the program that has the terminal reaches us too, and is not meant for us.
    if (isSuspended && signal === 'SIGINT') return;
    ending = signal;
    ink.unmount();
  };
  const onHangUp = (): void => onSignal('SIGHUP');
  const release = (): void => terminal.release();

  // In debug mode Ink hands over each frame whole, and moves no cursor itself.
  const ink = render(null, {
    stdin: keyboard,
    stdout: inkOutput(terminal),
    debug: true,
    isScreenReaderEnabled: false,
    exitOnCtrlC: false,
    patchConsole: false,
  });
  const exited = ink.waitUntilExit();
  process.on('exit', release);
  const removeSignalHandler = onStopSignal(onSignal);
  streams.stdin.on('end', onHangUp).on('error', onHangUp);
  streams.stdout.on('resize', onResize);
  try {
    terminal.take();
    ink.rerender(tree());
    await exited;
    return ending;
  } finally {
    isSuspended = false;
    release();
    ink.unmount();
    process.off('exit', release);
    removeSignalHandler();
    streams.stdin.off('end', onHangUp).off('error', onHangUp);
    streams.stdout.off('resize', onResize);
  }
}

/** Ink gets stand-ins for both streams, so that another program can use the real ones while Ink stays mounted. */
function inkInput(): NodeJS.ReadStream {
  const nothing = (): void => {};
  const asTerminal = { isTTY: true, setRawMode: nothing, ref: nothing, unref: nothing };
  return Object.assign(new PassThrough(), asTerminal) as unknown as NodeJS.ReadStream;
}

function inkOutput(terminal: Terminal): NodeJS.WriteStream {
  const frames = new Writable({
    decodeStrings: false,
    write(frame: string, _encoding, done) {
      terminal.paint(frame.split('\n'));
      done();
    },
  });
  return Object.defineProperties(frames, {
    columns: { get: () => terminal.size.columns },
    rows: { get: () => terminal.size.rows },
  }) as NodeJS.WriteStream;
}
