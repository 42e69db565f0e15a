// Commands to a run from another process. Nothing in this folder prints, and a refusal is a thrown UserError.

import { UserError } from '../../base/user-error.js';
import type { Command } from '../../core/run/commands.js';
import { isUnderWay } from '../../core/run/queries.js';
import { activeGoal } from '../../core/views/goal.js';
import type { Paths } from '../storage/paths.js';
import { refuseOwnersAct } from './caller.js';
import { hasSupervisor, liveRestarter, reachableHolder, stopRestarter, waitForRelease } from './liveness.js';
import { lockHolder } from './lock.js';
import { journalCommand, recordOffline } from './offline.js';
import { readState } from './queries.js';
import type { Place } from './signs-file.js';
import { writeSign } from './signs-file.js';
import { type Request, sendCommand } from './socket.js';

/** What became of a command. */
export interface Receipt {
  /** A command in the journal or the signs file takes effect when a run next starts. */
  deliveredTo: 'supervisor' | 'journal' | 'signs-file';
  /** A sentence for the user. */
  reply: string;
}

export interface StopReceipt {
  reply: string;
  /** The processes that were asked to stop, for `waitForRelease`. Empty if no run was alive. */
  pids: number[];
}

/** Sends a command to the live supervisor. With none, journals it for the next. */
export async function sendOrJournal(paths: Paths, command: Command): Promise<Receipt> {
  await refuseOwnersAct(paths, command);
  const holder = await reachableHolder(paths);
  return holder
    ? { deliveredTo: 'supervisor', reply: await sendCommand(holder.socket, command) }
    : { deliveredTo: 'journal', reply: journalCommand(paths, command) };
}

/** Unlike `sendOrJournal`, it neither waits for a supervisor nor journals, so a screen gets its reply at once. */
export async function sendNow(paths: Paths, request: Request): Promise<string> {
  await refuseOwnersAct(paths, request);
  const socket = lockHolder(paths.store)?.socket;
  if (socket !== undefined) return sendCommand(socket, request);
  if (request.name === 'stop' && stopRestarter(paths)) return 'Stopping.';
  throw new UserError('the engine is away', 'Try again once it is back.');
}

/** A new run starts a new journal, so between runs the sign goes into the signs file under `root`. */
export async function submitSign(paths: Paths, place: Place, text: string): Promise<Receipt> {
  const isBetweenRuns = !(await reachableHolder(paths)) && !isUnderWay(readState(paths));
  return isBetweenRuns
    ? { deliveredTo: 'signs-file', reply: writeSign(place, text) }
    : sendOrJournal(paths, { name: 'sign', text });
}

/** Asks the run to stop, and returns while it is still saving its work. */
export async function requestStop(paths: Paths): Promise<StopReceipt> {
  const restarter = liveRestarter(paths);
  const holder = restarter ? lockHolder(paths.store) : await reachableHolder(paths);
  const pids = [holder, restarter].flatMap((each) => each?.pid ?? []);
  // Prefer the socket, which journals that the user stopped the run. An engine that is not up yet has none.
  try {
    if (holder?.socket !== undefined)
      return { pids, reply: await sendCommand(holder.socket, { name: 'stop' }) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (!restarter)
      throw new UserError(
        error.problem,
        `If it hangs, end it with: kill -9 ${holder?.pid}. The same command then carries on.`,
      );
  }
  if (restarter) stopRestarter(paths);
  return { pids, reply: restarter ? 'Stopping.' : 'No run is alive.' };
}

/** Stops the goal's run if it is alive, and abandons it. Returns false, and changes nothing, if no goal is set. */
export async function dropGoal(paths: Paths, onStopping?: (receipt: StopReceipt) => void): Promise<boolean> {
  const state = readState(paths);
  if (!state || !activeGoal(state)) return false;
  if (hasSupervisor(paths)) {
    const receipt = await requestStop(paths);
    onStopping?.(receipt);
    await waitForRelease(paths, receipt.pids);
  }
  recordOffline(paths, () => ({ events: [{ type: 'run-abandoned' }] }));
  return true;
}
