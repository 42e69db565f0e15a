import { useApp } from 'ink';
import { type ReactElement, useEffect, useLayoutEffect, useReducer, useState } from 'react';
import { stripControlCodes } from '../base/text.js';
import type { FleetClient } from './client.js';
import { type Line, toAnsi } from '../report/terminal/line.js';
import { FleetView } from './fleet-view.js';
import { Help } from './help.js';
import { showScreen, useScreen } from './screen.js';
import type { Streams } from './terminal.js';
import { useKeys } from './use-keys.js';

interface Props {
  client: FleetClient;
  hasColour: boolean;
}

/** Until the run is over, the user detaches, or a signal comes, which is returned. */
export function showFleet(props: Props, streams: Streams): Promise<NodeJS.Signals | undefined> {
  return showScreen(<App {...props} />, streams);
}

function App({ client, hasColour }: Props): ReactElement {
  const screen = useScreen();
  const { exit } = useApp();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  // An editor or the conflict prompt keeps the terminal even if the run ends meanwhile.
  const [isSuspended, setIsSuspended] = useState(false);
  const [view] = useState(() => {
    const suspend: typeof screen.suspend = (task) => {
      setIsSuspended(true);
      return screen.suspend(task).finally(() => setIsSuspended(false));
    };
    return new FleetView(client, { suspend, redraw, leave: () => exit() });
  });

  useEffect(() => (isSuspended ? undefined : client.subscribe(redraw)), [client, isSuspended]);
  useEffect(() => {
    if (client.link === 'over' && !isSuspended) exit();
  });
  useKeys((press) => {
    if (press.name === 'ctrl-z') view.handOverTerminal(stopUntilContinued);
    else view.press(press);
    redraw();
  });

  if (view.isHelpOpen) return <Help facts={stripControlCodes(client.live.facts.join('\n'))} />;
  return <Rows lines={view.draw(screen, Date.now())} hasColour={hasColour} />;
}

/**
 * Bypasses Ink's own text rendering, which takes about 100 ms for a full 200×60 frame, and keeps every string
 * that it has ever measured.
 */
function Rows({ lines, hasColour }: { lines: Line[]; hasColour: boolean }): null {
  const { paint } = useScreen();
  useLayoutEffect(() => paint(lines.map((line) => toAnsi(line, hasColour))));
  return null;
}

/**
 * In raw mode the terminal does not turn Ctrl-Z into SIGTSTP. Signal the whole process group, as it would, so that
 * `npm run` stops too.
 */
async function stopUntilContinued(): Promise<string> {
  process.kill(0, 'SIGTSTP');
  return '';
}
