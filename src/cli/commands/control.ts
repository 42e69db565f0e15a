import { setTimeout as sleep } from 'node:timers/promises';
import { stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { fold } from '../../core/fold.js';
import { type Command, handleCommand } from '../../core/run/commands.js';
import { isUnderWay } from '../../core/run/queries.js';
import { acquireLock, type Holder, LockHeldError, lockHolder } from '../../engine/control/lock.js';
import { sendCommand } from '../../engine/control/socket.js';
import { JournalWriter, readJournal } from '../../engine/journal/journal.js';
import { Recorder } from '../../engine/journal/recorder.js';
import { secretsAmong } from '../../engine/secrets/find-secrets.js';
import { Redactor } from '../../engine/secrets/redactor.js';
import type { Paths } from '../../engine/storage/paths.js';
import { isRunAlive, liveRestarter, stopRestarter } from '../background/protocol.js';
import { currentRepository, noRun } from '../current-repository.js';
import { writeSign } from './sign.js';

const NEEDS_A_LIVE_RUN: Command['name'][] = ['pause', 'resume', 'scale', 'kill'];
const POLL_MS = 50;
const START_TIMEOUT_MS = 30_000;
const STOP_TIMEOUT_MS = 120_000;

/** Tells the live run, or else leaves word in the journal for the next. */
export async function control(command: Command): Promise<void> {
  if (command.name === 'retry' && command.allow.length > 0 && process.env.SUPERVISE_ROLE) {
    throw new UserError(
      'an agent may not turn off an audit rule',
      'Ask the owner, by ending with the outcome "question".',
    );
  }
  const { repository, paths } = await currentRepository();
  if (command.name === 'stop') return stop(paths);
  const holder = await reachableHolder(paths);
  if (holder?.socket === undefined) {
    const isBetweenRuns = command.name === 'sign' && !isUnderWay(fold(readJournal(paths.journal).events));
    console.log(
      stripControlCodes(
        isBetweenRuns ? writeSign(repository.root, command.text) : journalCommand(paths, command),
      ),
    );
    return;
  }
  console.log(stripControlCodes(await sendCommand(holder.socket, command)));
}

/** Returns once the engine and its keeper have let go, so that `supervise stop && supervise` works. */
async function stop(paths: Paths): Promise<void> {
  const restarter = liveRestarter(paths);
  const holder = restarter ? lockHolder(paths.store) : await reachableHolder(paths);
  if (holder?.socket === undefined) console.log(restarter ? 'Stopping.' : 'No run is alive.');
  else console.log(stripControlCodes(await sendCommand(holder.socket, { name: 'stop' })));
  // An engine that is told this way says so in the journal. One that is not up yet can only be signalled.
  if (restarter && holder?.socket === undefined) stopRestarter(paths);

  const stopping = [holder?.pid, restarter?.pid];
  const isGone = (now: Holder | undefined): boolean => !now || !stopping.includes(now.pid);
  await waitUntil(() => isGone(lockHolder(paths.store)) && isGone(liveRestarter(paths)), STOP_TIMEOUT_MS);
}

/** A supervisor that is still starting, or that its keeper is starting again, has no socket yet. */
export async function reachableHolder(paths: Paths): Promise<Holder | undefined> {
  await waitUntil(
    () => lockHolder(paths.store)?.socket !== undefined || !isRunAlive(paths),
    START_TIMEOUT_MS,
  );
  const holder = lockHolder(paths.store) ?? liveRestarter(paths);
  if (holder && !holder.socket) throw new LockHeldError(holder);
  return holder;
}

function journalCommand(paths: Paths, command: Command): string {
  if (NEEDS_A_LIVE_RUN.includes(command.name))
    throw new UserError('no run is alive', 'Start or resume one with: supervise');
  if (readJournal(paths.journal).events.length === 0) throw noRun();
  const lock = acquireLock(paths.store);
  try {
    const journal = readJournal(paths.journal);
    const state = fold(journal.events);
    if (!state) throw noRun();
    const { events, reply } = handleCommand(state, command);
    const recorder = new Recorder(
      state,
      new JournalWriter(paths.journal, journal.wholeBytes),
      new Redactor(secretsAmong(process.env)),
    );
    recorder.record({ type: 'journal-opened' }, ...events);
    recorder.close();
    return `${reply} To go on, run: supervise`;
  } finally {
    lock.release();
  }
}

async function waitUntil(isDone: () => boolean, timeoutMs: number): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  while (!isDone() && performance.now() < deadline) await sleep(POLL_MS);
}

/** Returns the reply of the live run, or of the journal where none is alive. */
export async function sendOrJournal(paths: Paths, command: Command): Promise<string> {
  const holder = await reachableHolder(paths);
  return holder?.socket === undefined ? journalCommand(paths, command) : sendCommand(holder.socket, command);
}
