import { listOf, oneLine, shellQuote, stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { State } from '../../core/state.js';
import { findConflict, type PendingConflict, pendingConflicts } from '../../core/views/pending-conflicts.js';
import { resolveWithSide } from '../../engine/conflicts/submit.js';
import { requireState } from '../../engine/control/queries.js';
import { openConflictSession } from '../conflicts/session.js';
import { projectOfRun } from '../project-of-run.js';
import { hasTerminal, loadTui } from '../terminal/load-tui.js';
import { describeReceipt } from '../terminal/receipt.js';

export async function resolve(
  name: string | undefined,
  { take, config }: { take?: string; config?: string },
): Promise<void> {
  if (take !== undefined && take !== 'ours' && take !== 'theirs') {
    throw new UserError(
      `--take is "${oneLine(take)}"`,
      "Say ours (the green line's side) or theirs (the item's).",
    );
  }
  const project = await projectOfRun(config);
  const state = requireState(project.paths);
  const pending =
    name === undefined
      ? defaultConflict(state, take === undefined && hasTerminal())
      : findConflict(state, name);
  if (!pending) {
    console.log('No conflict is waiting for you.');
    return;
  }
  if (take === undefined && !hasTerminal()) {
    throw new UserError(
      `${pending.subject} conflicts in ${listOf(pending.files, 10)}, and there is no terminal to ask on`,
      `Run this in a terminal, or take a side: supervise resolve ${shellQuote(pending.subject)} --take ours|theirs`,
    );
  }

  if (take !== undefined) {
    console.log(stripControlCodes(describeReceipt(await resolveWithSide(project, state, pending, take))));
    return;
  }
  const session = await openConflictSession(project, state, pending);
  const { promptResolution } = await loadTui(() => import('../../tui/conflict/app.js'));
  const reply = await promptResolution(session, process);
  console.log(
    stripControlCodes(
      reply ?? `Your choices so far are kept. To go on: supervise resolve ${shellQuote(pending.subject)}`,
    ),
  );
}

/** The screen shows which conflict it opened. Without one, taking the first of several could settle the wrong one. */
function defaultConflict(state: State, isInteractive: boolean): PendingConflict | undefined {
  const conflicts = pendingConflicts(state);
  if (conflicts.length <= 1 || isInteractive) return conflicts[0];
  const subjects = conflicts.map(({ subject }) => subject);
  throw new UserError(
    `several conflicts are waiting: ${listOf(subjects, 10)}`,
    'Name one: supervise resolve ITEM',
  );
}
