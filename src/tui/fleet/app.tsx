import { useApp } from 'ink';
import { type ReactElement, useEffect, useReducer, useState } from 'react';
import { runClock } from '../../core/run/clock.js';
import { span } from '../../report/terminal/line.js';
import type { FleetClient } from '../client.js';
import { framed } from '../parts/frame.js';
import { Page } from '../parts/page.js';
import { TextFrame } from '../parts/text-frame.js';
import { usePacedRedraw } from '../parts/use-paced-redraw.js';
import { showScreen, useScreen } from '../screen.js';
import type { Streams } from '../terminal.js';
import { useKeys } from '../use-keys.js';
import { DetailView } from './detail/detail-view.js';
import { FleetView } from './fleet-view.js';
import { headerLines } from './header.js';
import { Panels } from './layout.js';

/** Until the run is over, the user leaves, or a signal comes, which is returned. */
export function showFleet(client: FleetClient, streams: Streams): Promise<NodeJS.Signals | undefined> {
  return showScreen(<App client={client} />, streams);
}

function App({ client }: { client: FleetClient }): ReactElement {
  const screen = useScreen();
  const { exit } = useApp();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  // An editor or the conflict view keeps the terminal even if the run ends meanwhile.
  const [isSuspended, setIsSuspended] = useState(false);
  const [view] = useState(() => {
    const suspend: typeof screen.suspend = (task) => {
      setIsSuspended(true);
      return screen.suspend(task).finally(() => setIsSuspended(false));
    };
    return new FleetView(client, { suspend, redraw, leave: () => exit() });
  });
  const redrawSoon = usePacedRedraw(redraw);

  useEffect(
    () => (isSuspended ? undefined : client.subscribe(redrawSoon)),
    [client, isSuspended, redrawSoon],
  );
  useEffect(() => {
    if (client.link === 'over' && !view.isBrowsing && !isSuspended) exit();
  });
  useKeys((press) => {
    if (press.name === 'ctrl-z') view.handOverTerminal(stopUntilContinued);
    else view.press(press);
    redraw();
  });

  const now = view.isBrowsing ? client.state.run.lastEventAt - client.state.run.setBackMs : Date.now();
  const { overview, detail, help } = view;
  overview.refresh(now);
  return (
    <Page
      header={headerLines(client, overview.needs.length, screen.columns, runClock(client.state, now))}
      hints={view.hints}
      dialogue={view.dialogue}
    >
      {(size) => {
        if (help) return <TextFrame {...framed(size)} title={[span('Keys', 'strong')]} pager={help} />;
        if (detail) return <DetailView {...framed(size)} detail={detail} />;
        return <Panels {...framed(size)} overview={overview} live={client.live} />;
      }}
    </Page>
  );
}

/**
 * In raw mode the terminal does not turn Ctrl-Z into SIGTSTP. Signal the whole process group, as it would, so that
 * `npm run` stops too.
 */
async function stopUntilContinued(): Promise<string> {
  process.kill(0, 'SIGTSTP');
  return '';
}
