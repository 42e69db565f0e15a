import { once } from 'node:events';
import { statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Event } from '../../core/events.js';
import type { State } from '../../core/state.js';
import { acquireLock, type Lock } from '../../engine/control/lock.js';
import { serveControl } from '../../engine/control/socket.js';
import { readJournal } from '../../engine/journal/journal.js';
import { preparePullRequestBranch } from '../../engine/publish/pr-branch.js';
import { inspectRun } from '../../engine/startup/inspect.js';
import { openRun } from '../../engine/startup/open-run.js';
import type { RunInputs } from '../../engine/startup/run-inputs.js';
import { explainDiskFull } from '../../engine/storage/disk.js';
import type { WakeLock } from '../../process/keep-awake.js';
import { describeSleepRisk, keepAwake } from '../../process/keep-awake.js';
import type { FleetConnection } from '../../remote/fleet/connection.js';
import { exitCodeOf } from '../exit-codes.js';
import { SELF } from '../self.js';
import { abortOnStopSignal } from '../terminal/signals.js';
import { bannerOf, formatSetupRow } from './banner.js';
import type { Display } from './display.js';
import type { PreparedRun } from './prepare.js';

export interface ServeOptions {
  attended: boolean;
  /** Takes up the last run, even an achieved one, only to land its reset. */
  isResetOnly?: boolean;
  /** What to record before anything starts. Default: a pause ends, since the user asked for the run. */
  carryOver?(state: State): Event[];
}

/** Runs the engine in this process until the run ends. Returns the exit code. */
export async function serve(prepared: PreparedRun, display: Display, options: ServeOptions): Promise<number> {
  // Left alone, V8 lets garbage reach three times what is in use, so a long run would seem to leak.
  setFlagsFromString('--heap-growing-percent=50');
  const interruption = once(abortOnStopSignal().signal, 'abort');
  try {
    const lock = acquireLock(prepared.project.paths.store);
    const wakeLock = keepAwake(prepared.request.env);
    let connection: FleetConnection | undefined;
    try {
      connection = options.isResetOnly ? undefined : await connectionFor(prepared);
      return await supervise(prepared, display, options, { lock, wakeLock, interruption, connection });
    } finally {
      wakeLock.release();
      await connection?.close();
      await prepared.project.repository.git.launcher.close();
      lock.release();
    }
  } catch (error) {
    throw explainDiskFull(error);
  }
}

async function supervise(
  { flags, request, project, inputs, authorship }: PreparedRun,
  display: Display,
  { attended, isResetOnly = false, carryOver = endPause }: ServeOptions,
  {
    lock,
    wakeLock,
    interruption,
    connection,
  }: {
    lock: Lock;
    wakeLock: WakeLock;
    interruption: Promise<unknown>;
    connection: FleetConnection | undefined;
  },
): Promise<number> {
  // Another command may have written to the journal before the lock was ours.
  const current = isCurrent(inputs) ? inputs : await inspectRun(project, request, isResetOnly);
  const supervisor = await openRun(await preparePullRequestBranch(current, authorship), {
    request,
    isResetOnly,
    authorship,
    attended,
    fixBaseline: flags.fixBaseline === true,
    remote: connection?.remote,
    self: SELF,
  });
  const { recorder, activity, launcher } = supervisor.context;
  const hosts = connection?.hostsFor(supervisor.context);
  recorder.record(...carryOver(recorder.state));
  if (flags.planningUsage)
    recorder.record({ type: 'usage-reported', role: 'scheduler', usage: flags.planningUsage });
  const { headline, rows } = bannerOf(supervisor.context, inputs.resumed !== undefined);
  if (flags.remembered)
    rows.push({ label: 'flags', text: `${flags.remembered}, as before. --forget-flags drops them` });
  const refusal = await wakeLock.refusal;
  if (refusal) rows.push({ label: 'sleep', text: describeSleepRisk(refusal) });
  const facts = [headline, ...rows.map(formatSetupRow)];
  const server = await serveControl({
    handleCommand: async (command) => {
      const reply = supervisor.handleCommand(command);
      await recorder.synced();
      return reply;
    },
    readPlan: () => supervisor.readPlan(),
    liveState: () => ({
      activity: Object.fromEntries(activity),
      slots: [...launcher.slots(), ...(hosts?.slots() ?? [])],
      facts,
      setup: rows,
    }),
  });
  try {
    lock.advertise(server.path);
    const earlier = readJournal(project.paths.journal, inputs.resumed && inputs.journal.wholeBytes).events;
    display.open(recorder, earlier, facts);
    void wakeLock.lost.then((reason) => supervisor.warn(`From now on ${describeSleepRisk(reason)}`));
    void interruption.then(() => supervisor.interrupt());
    const end = await supervisor.run(
      async (ending) => (await import('../commands/report.js')).liveReport(project, ending),
      hosts,
    );
    await recorder.synced();
    display.close(recorder.state, end);
    return exitCodeOf(end);
  } finally {
    server.close();
  }
}

async function connectionFor({ inputs, request }: PreparedRun): Promise<FleetConnection | undefined> {
  const { temporal } = inputs.settings;
  return (
    temporal && (await import('../../remote/fleet/connection.js')).connectFleet(inputs, temporal, request.env)
  );
}

function endPause({ run }: State): Event[] {
  return run.paused ? [{ type: 'run-resumed' }] : [];
}

function isCurrent({ paths, journal }: RunInputs): boolean {
  return (statSync(paths.journal, { throwIfNoEntry: false })?.size ?? 0) === journal.wholeBytes;
}
