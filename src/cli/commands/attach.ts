import { existsSync } from 'node:fs';
import { stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { describeSource } from '../../core/mission/mission.js';
import { isRunAlive, reachableHolder } from '../../engine/control/liveness.js';
import type { Paths } from '../../engine/storage/paths.js';
import type { Repository } from '../../git/repository.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { progressLine } from '../../report/describe.js';
import { totals } from '../../report/summary.js';
import { failureSince } from '../background/protocol.js';
import { failWith } from '../background/start.js';
import { RunClient } from '../client/run-client.js';
import type { RunFollower } from '../client/run-follower.js';
import { currentRepository } from '../current-repository.js';
import { EXIT, exitCodeOf } from '../exit-codes.js';
import { plainDisplay } from '../run/display.js';
import { hasTerminal, loadTui } from '../terminal/load-tui.js';

export const BACKGROUND_HINT = `The run goes on in the background.
Watch it: supervise attach
End it:   supervise stop`;

export async function attach({ plain, run }: { plain?: boolean; run?: string }): Promise<number> {
  const { repository, paths } = await currentRepository(run);
  if (hasTerminal() && !plain && !isRunAlive(paths) && existsSync(paths.journal)) {
    const isPast = paths.journal !== (await currentRepository()).paths.journal;
    return browse(new RunClient(repository, paths, inheritedEnvironment(), isPast));
  }
  if (!isRunAlive(paths) || !(await reachableHolder(paths))) {
    throw new UserError(
      'no run is alive',
      'See the last one with `supervise status`, or start one: supervise',
    );
  }
  return watch(repository, paths, inheritedEnvironment(), hasTerminal() && !plain ? 'screen' : 'lines');
}

/** Shows a run in another process until it ends or the user leaves. Returns the exit code. */
export async function watch(
  repository: Repository,
  paths: Paths,
  env: Record<string, string>,
  as: 'screen' | 'lines',
): Promise<number> {
  const client = new RunClient(repository, paths, env);
  const signal = await (as === 'screen' ? showScreen(client) : printProgress(client)).finally(() =>
    client.close(),
  );

  const { state, link } = client;
  if (state.run.ended) {
    plainDisplay.close(state, state.run.ended);
    return exitCodeOf(state.run.ended);
  }
  if (link !== 'over') {
    console.log(`\n${BACKGROUND_HINT}`);
    return signal ? EXIT.interrupted : EXIT.achieved;
  }
  const gone = {
    problem: 'the supervisor is gone, and the run is unfinished',
    remedy: 'To go on, run: supervise',
  };
  return failWith(failureSince(paths, state.run.lastEventAt) ?? { ...gone, isOurFault: true });
}

export function loadFleetView(): Promise<typeof import('../../tui/fleet/app.js')> {
  return loadTui(() => import('../../tui/fleet/app.js'));
}

async function browse(client: RunClient): Promise<number> {
  const { showFleet } = await loadFleetView();
  const signal = await showFleet(client, process).finally(() => client.close());
  return signal ? EXIT.interrupted : EXIT.achieved;
}

async function showScreen(client: RunClient): Promise<NodeJS.Signals | undefined> {
  if (client.link === 'over') return undefined;
  const { showFleet } = await loadFleetView();
  return showFleet(client, process);
}

function printProgress(follower: RunFollower): Promise<undefined> {
  console.log(stripControlCodes(`Following ${describeSource(follower.state)}: ${totals(follower.state)}`));
  follower.onEvent = (event) => {
    const line = progressLine(event, follower.state);
    if (line !== undefined) console.log(line);
  };
  return new Promise((resolve) => {
    const resolveIfOver = (): void => {
      // A reader that has gone, as `head` does, ends the following and not the run.
      if (follower.link === 'over' || !process.stdout.writable) resolve(undefined);
    };
    process.stdout.once('error', () => resolve(undefined));
    follower.subscribe(resolveIfOver);
    resolveIfOver();
  });
}
