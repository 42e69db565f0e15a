import type { Event } from '../../core/events.js';
import type { State } from '../../core/state.js';
import { readState } from '../../engine/control/queries.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { EXIT, exitCodeOf } from '../exit-codes.js';
import type { Display } from '../run/display.js';
import { serve } from '../run/foreground.js';
import { prepare } from '../run/prepare.js';
import { PULSE_MS } from './hang-watch.js';
import { fatalErrorOf, type StartRequest, tellParent } from './protocol.js';

/** Runs the engine in the background, and reports how it ended to the parent process. */
export async function runEngine(request: StartRequest): Promise<void> {
  setInterval(() => void tellParent({ type: 'pulse' }), PULSE_MS).unref();
  try {
    await tellParent({ type: 'ended', exitCode: await runToItsEnd(request) });
  } catch (error) {
    await tellParent({ type: 'failed', failure: fatalErrorOf(error) });
  }
}

async function runToItsEnd({ flags, paths, isRestart }: StartRequest): Promise<number> {
  const before = isRestart ? readState(paths) : undefined;
  if (before?.run.ended) return exitCodeOf(before.run.ended);
  const prepared = await prepare(flags, process.cwd(), inheritedEnvironment());
  if (!isRestart && prepared.hasNothingToDo) return EXIT.achieved;
  const display: Display = {
    say: () => {},
    open(_recorder, _earlier, facts) {
      void tellParent({ type: 'pulse', limitMs: prepared.inputs.settings.limits.heartbeatMs });
      void tellParent({ type: 'started', facts });
    },
    close: () => {},
  };
  return serve(prepared, display, {
    attended: true,
    carryOver: before && ((state) => carriedOver(before, state)),
  });
}

/** After an automatic restart, the user's pause, stop and number of workers still apply. */
function carriedOver({ policy: { workers }, run }: State, state: State): Event[] {
  const events: Event[] = [
    { type: 'notice', level: 'warning', text: 'The engine died, and was started again' },
  ];
  if (workers !== state.policy.workers)
    events.push({ type: 'rules-changed', rules: { ...state.policy, workers } });
  if (run.paused !== undefined && state.run.paused === undefined)
    events.push({ type: 'run-paused', ...run.paused });
  if (run.ending?.state === 'stopped') events.push({ type: 'run-ending', end: run.ending });
  return events;
}
