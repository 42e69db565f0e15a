import { setTimeout as sleep } from 'node:timers/promises';
import { ADAPTERS } from '../../agents/adapters.js';
import { UserError } from '../../base/user-error.js';
import { findItem } from '../../core/plan/find-item.js';
import { handleCommand } from '../../core/run/commands.js';
import { type CommandLine, formatCommand, itemCommand } from '../../core/run/remedy.js';
import type { State } from '../../core/state.js';
import type { Receipt } from '../control/client.js';
import { sendOrJournal } from '../control/client.js';
import { isRunAlive } from '../control/liveness.js';
import { requireState } from '../control/queries.js';
import type { Project } from '../startup/project.js';
import { takenPath } from '../worktrees/lease.js';
import type { TakenFolder } from './taken-folder.js';
import { openTakenFolder, saveTakenFolder } from './taken-folder.js';

const POLL_MS = 100;
const SAVE_TIMEOUT_MS = 120_000;

export interface Taken extends TakenFolder {
  id: string;
  /** The command line that reopens the conversation of its last agent. */
  reopen?: CommandLine;
}

/** Stops the fleet's work on an item, and gives the user a folder with that work. */
export async function takeItem(project: Project, name: string): Promise<Taken> {
  const { paths } = project;
  const { id } = findItem(requireState(paths), name).item;
  await sendOrJournal(paths, { name: 'take', item: id });
  const state = await awaitSavedWork(project, id);
  const itemState = findItem(state, id);
  const { cli, session } = itemState.attempts.findLast(({ agent }) => agent)?.agent ?? {};
  const reopen = cli && cli !== 'acp' && session ? ADAPTERS[cli].reopen?.(session) : undefined;
  return { ...(await openTakenFolder(project, state, itemState)), id, reopen };
}

export async function submitItem(project: Project, name: string, mayBeEmpty = false): Promise<Receipt> {
  const state = requireState(project.paths);
  const itemState = findItem(state, name);
  // Refuse before anything is saved.
  handleCommand(state, { name: 'submit', item: itemState.item.id, submission: { base: '', summary: '' } });
  const submission = await saveTakenFolder(project, state, itemState);
  if (!submission.work && !mayBeEmpty)
    throw new UserError(
      `nothing has changed in ${takenPath(project.paths, state.run.id, itemState.item.id)}`,
      `Do the work there. If the item needs none: ${formatCommand([...itemCommand('submit', itemState.item.id), '--allow-empty'])}`,
    );
  return sendOrJournal(project.paths, { name: 'submit', item: itemState.item.id, submission });
}

async function awaitSavedWork({ paths }: Project, id: string): Promise<State> {
  const deadline = performance.now() + SAVE_TIMEOUT_MS;
  for (;;) {
    const isAlive = isRunAlive(paths);
    const state = requireState(paths);
    const running = findItem(state, id).attempts.find(({ outcome }) => !outcome);
    if (!running || (!isAlive && (running.phase === 'setup' || running.summary !== undefined))) return state;
    if (!isAlive || performance.now() > deadline)
      throw new UserError(
        `${id} is yours, but the work of its last attempt is not saved yet`,
        `${isAlive ? 'Wait a moment' : 'Run supervise, which saves it'}, then take it again.`,
      );
    await sleep(POLL_MS);
  }
}
