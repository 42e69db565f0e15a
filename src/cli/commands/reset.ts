import { listOf, oneLine, plural, stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { findItem } from '../../core/plan/find-item.js';
import { openReset } from '../../core/repair/queries.js';
import { withDependants } from '../../core/repair/reset.js';
import type { Command } from '../../core/run/commands.js';
import { formatCommand, itemCommand } from '../../core/run/remedy.js';
import type { State } from '../../core/state.js';
import { type ResetOutcome, resetOutcome } from '../../core/views/reset-outcome.js';
import { reachableHolder } from '../../engine/control/liveness.js';
import { requireState } from '../../engine/control/queries.js';
import {
  isResetUnfinished,
  previewReset,
  type ResetPreview,
  resetCommand,
  revertCommand,
  waitForReset,
} from '../../engine/control/reset.js';
import { sendCommand } from '../../engine/control/socket.js';
import type { Paths } from '../../engine/storage/paths.js';
import { shortId } from '../../report/figures.js';
import { currentRepository } from '../current-repository.js';
import { EXIT } from '../exit-codes.js';
import { runResetOnly } from '../run/reset-only.js';
import { askLetter } from '../terminal/confirm.js';
import { hasTerminal } from '../terminal/load-tui.js';

export async function reset(tag: string | undefined, { yes = false }: { yes?: boolean }): Promise<number> {
  const { repository, paths } = await currentRepository();
  const state = requireState(paths);
  let command: Command | undefined;
  if (await isResetUnfinished(repository, state, tag))
    console.log('Going on with the reset that was begun before.');
  else {
    const preview = await previewReset(repository, state, tag);
    if (!(await confirmReset(preview, state, yes))) return EXIT.achieved;
    command = resetCommand(preview);
  }

  return landReset(paths, state, command, 'The reset has landed, and its items are open again.');
}

export async function revert(name: string, { yes = false }: { yes?: boolean }): Promise<number> {
  const { repository, paths } = await currentRepository();
  const state = requireState(paths);
  const itemState = findItem(state, name);
  const { id, title } = itemState.item;
  const done = `The revert has landed, and ${oneLine(id)} is open again. To leave it undone in this run: ${formatCommand(itemCommand('skip', id))}`;
  if (openReset(state)?.reset?.reverts.some(({ item }) => item === id)) {
    console.log('Going on with the revert that was begun before.');
    return landReset(paths, state, undefined, done);
  }
  const command = await revertCommand(repository, state, itemState);
  console.log(
    `This reverts ${shortId(command.reverts[0]?.commit ?? '')}  ${oneLine(`${id}: ${title}`, 100)}`,
  );
  const dependants = withDependants(state, [id])
    .map(({ item }) => oneLine(item))
    .filter((item) => item !== id);
  if (dependants.length > 0)
    console.log(`What was built on it stays, and must still pass the gates: ${listOf(dependants, 8)}`);
  if (!(await confirm('Revert it, and reopen the item?', yes))) return EXIT.achieved;
  return landReset(paths, state, command, done);
}

/** Through the live run, or else through a supervisor that does nothing else. Returns the exit code. */
async function landReset(
  paths: Paths,
  state: State,
  command: Command | undefined,
  done: string,
): Promise<number> {
  const holder = await reachableHolder(paths);
  if (!holder) {
    await runResetOnly(state, command);
    return printOutcome(resetOutcome(requireState(paths)), done);
  }
  if (command) await sendCommand(holder.socket, command);
  console.log('Waiting for the run to gate and land it…');
  return printOutcome(await waitForReset(paths), done);
}

/** Lists what would be reverted. Returns false if that is nothing, or the user declines. */
async function confirmReset({ point, reverts }: ResetPreview, state: State, yes: boolean): Promise<boolean> {
  if (reverts.length === 0) {
    console.log(`The fleet has landed nothing since ${oneLine(point)}.`);
    return false;
  }
  console.log(
    `Going back to ${oneLine(point)} reverts ${plural(reverts.length, 'commit')} of the fleet's. Yours stay.`,
  );
  for (const { item, commit } of reverts)
    console.log(
      `  ${shortId(commit)}  ${oneLine(`${item}: ${state.plan.items.get(item)?.item.title ?? ''}`, 100)}`,
    );
  return confirm('Revert them, and reopen their items?', yes);
}

async function confirm(question: string, yes: boolean): Promise<boolean> {
  if (yes) return true;
  if (!hasTerminal())
    throw new UserError('there is no terminal to ask on, so nothing was changed', 'To go ahead, add --yes.');
  if ((await askLetter(`${question} [y/N]`)) === 'y') return true;
  console.log('Nothing was changed.');
  return false;
}

/** Returns the exit code. */
function printOutcome(outcome: ResetOutcome, done: string): number {
  switch (outcome.kind) {
    case 'skipped':
      console.log('The reset was skipped, and nothing was reverted.');
      return EXIT.unmet;
    case 'pending':
      console.log(stripControlCodes(`The reset has not landed: ${outcome.reason}\nNext: ${outcome.remedy}`));
      return EXIT.unmet;
    case 'landed': {
      const blocker = outcome.targetBlocker;
      const advice =
        blocker && stripControlCodes(`\nBut ${blocker.reason}\n${blocker.remedy ?? ''}`.trimEnd());
      console.log(done + (advice ?? ''));
      return blocker ? EXIT.unmet : EXIT.achieved;
    }
  }
}
