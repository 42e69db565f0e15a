import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '../../base/text.js';
import { restarterFolder } from '../../engine/control/liveness.js';
import { acquireLock, type Lock } from '../../engine/control/lock.js';
import { LogFile } from '../../engine/storage/log-file.js';
import { EXIT } from '../exit-codes.js';
import { abortOnStopSignal } from '../terminal/signals.js';
import { HangWatch } from './hang-watch.js';
import type { Pulse } from './protocol.js';
import {
  engineLog,
  type FatalError,
  fatalErrorOf,
  launch,
  type StartRequest,
  type StatusMessage,
  saveFailure,
  tellParent,
} from './protocol.js';

const MAX_DEATHS = 5;
const DEATHS_PERIOD_MS = 10 * 60_000;
const FIRST_BACKOFF_MS = 100;
/** An engine that hangs never hears a stop, and the user is waiting. */
const STOPPING_SILENCE_MS = 15_000;
const LOG_BYTES = 1024 * 1024;

interface EngineExit {
  hasStarted: boolean;
  /** The engine's final message. Absent if it died without sending one. */
  last?: Exclude<StatusMessage, { type: 'started' }>;
  how: string;
}

/** Runs the engine, and starts it again when it dies or hangs. A signal stops both. */
export async function runRestarter(request: StartRequest): Promise<void> {
  const stop = abortOnStopSignal();
  const log = new LogFile(engineLog(request.paths), LOG_BYTES);
  let lock: Lock | undefined;
  let last: StatusMessage;
  try {
    lock = acquireLock(restarterFolder(request.paths));
    last = await keepAlive(request, log, stop.signal);
    saveFailure(request.paths, last.type === 'failed' ? last.failure : undefined);
  } catch (error) {
    last = { type: 'failed', failure: fatalErrorOf(error) };
  }
  if (last.type === 'failed') log.line(`${new Date().toISOString()} ${last.failure.problem}`);
  lock?.release();
  await tellParent(last);
}

async function keepAlive(request: StartRequest, log: LogFile, stop: AbortSignal): Promise<StatusMessage> {
  const again: StartRequest = { ...request, flags: { ...request.flags, new: false }, isRestart: true };
  let deaths: number[] = [];
  for (let next = request; !stop.aborted; next = again) {
    const { hasStarted, last, how } = await runEngineOnce(next, log, stop);
    if (last?.type === 'ended') return last;
    // Do not restart after a fault that the user must fix, or after a failed first start: it would only recur.
    if (last && (hasStarted ? !(last.failure.isOurFault || last.failure.mayPass) : !next.isRestart))
      return last;
    // A repository that was deleted must not come back as a folder of logs.
    if (stop.aborted || !existsSync(request.paths.store)) break;
    if (!hasStarted && !next.isRestart) return gaveUp(request, `the engine ${how} as it started`);

    log.line(`${new Date().toISOString()} ${last?.failure.problem ?? `the engine ${how}`}`);
    deaths = [...deaths.filter((at) => at > performance.now() - DEATHS_PERIOD_MS), performance.now()];
    if (deaths.length >= MAX_DEATHS) {
      return (
        last ??
        gaveUp(
          request,
          `the engine died ${MAX_DEATHS} times in ${formatDuration(DEATHS_PERIOD_MS)}; last it ${how}`,
        )
      );
    }
    await sleep(FIRST_BACKOFF_MS * 2 ** deaths.length, undefined, { signal: stop }).catch(() => {});
  }
  return { type: 'ended', exitCode: EXIT.interrupted };
}

async function runEngineOnce(request: StartRequest, log: LogFile, stop: AbortSignal): Promise<EngineExit> {
  const exit: EngineExit = { hasStarted: false, how: '' };
  const engine = launch('engine', request, { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  const interrupt = (): void => {
    engine.kill('SIGTERM');
    watch.notePulse(STOPPING_SILENCE_MS);
  };
  stop.addEventListener('abort', interrupt);
  engine.stderr?.on('data', (chunk: Buffer) => log.write(chunk));
  const watch = new HangWatch((limitMs) => {
    exit.how = `hung for ${formatDuration(limitMs)}, and was killed`;
    engine.kill('SIGKILL');
  });
  engine.on('message', (report: StatusMessage | Pulse) => {
    if (report.type === 'pulse') watch.notePulse(report.limitMs);
    else if (report.type !== 'started') exit.last = report;
    else {
      exit.hasStarted = true;
      void tellParent(report);
    }
  });
  const [code, signal] = await once(engine, 'close').finally(() => watch.close());
  stop.removeEventListener('abort', interrupt);
  return { ...exit, how: exit.how || (signal ? `was killed by ${signal}` : `exited with ${code}`) };
}

function gaveUp({ paths }: StartRequest, problem: string): StatusMessage {
  const remedy = `Nothing is lost: the same command carries on. See ${engineLog(paths)}`;
  const failure: FatalError = { problem, remedy, isOurFault: true };
  return { type: 'failed', failure };
}
