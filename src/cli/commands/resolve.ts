import { listOf, oneLine, shellQuote, stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { fold } from '../../core/fold.js';
import { remoteBranch } from '../../core/publish/queries.js';
import { findItem } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import { readJournal } from '../../engine/journal/journal.js';
import { openProject } from '../../engine/startup/project.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { openConflictSession, type PendingConflict } from '../conflicts/session.js';
import { noRun } from '../current-repository.js';
import { hasTerminal, loadTui } from '../terminal/load-tui.js';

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
  const project = await openProject({ cwd: process.cwd(), env: inheritedEnvironment(), flags: { config } });
  const state = fold(readJournal(project.paths.journal).events);
  if (!state) throw noRun();
  const conflicts = [...pendingConflicts(state), ...pendingRemoteConflict(state)];
  if (name === undefined && conflicts.length === 0) {
    console.log('No conflict is waiting for you.');
    return;
  }
  const pending = choose(state, conflicts, name, take === undefined && hasTerminal());
  if (take === undefined && !hasTerminal()) {
    throw new UserError(
      `${pending.subject} conflicts in ${listOf(pending.files, 10)}, and there is no terminal to ask on`,
      `Run this in a terminal, or take a side: supervise resolve ${shellQuote(pending.subject)} --take ours|theirs`,
    );
  }

  const resolution = await openConflictSession(project, state, pending);
  if (take !== undefined) {
    for (const { path, isResolved, kind } of await resolution.files()) {
      if (!isResolved || kind === 'lock file') await resolution.takeFile(path, take);
    }
    console.log(stripControlCodes(await resolution.submit()));
    return;
  }
  const { promptResolution } = await loadTui(() => import('../../tui/conflict/prompt.js'));
  const reply = await promptResolution(resolution, process);
  console.log(
    stripControlCodes(
      reply ?? `Your choices so far are kept. To go on: supervise resolve ${shellQuote(pending.subject)}`,
    ),
  );
}

function pendingConflicts({ target, plan }: State): PendingConflict[] {
  const items = [...plan.backlog].flatMap(({ item, status, conflict }): PendingConflict[] =>
    status === 'parked' && conflict
      ? [{ ...conflict, subject: item.id, title: item.title, isItem: true }]
      : [],
  );
  if (!target.conflicts || target.commit === null) return items;
  const title = 'your commits against the green line';
  return [
    ...items,
    { subject: target.name, title, commit: target.commit, files: target.conflicts, isItem: false },
  ];
}

function pendingRemoteConflict(state: State): PendingConflict[] {
  const { commit, conflicts: files } = state.remote;
  if (!files || !commit || !state.policy.push) return [];
  const title = "others' pushes against the green line";
  return [{ subject: remoteBranch(state), title, commit, files, isItem: false, isRemote: true }];
}

function choose(
  state: State,
  conflicts: PendingConflict[],
  name: string | undefined,
  isAsking: boolean,
): PendingConflict {
  const [first] = conflicts;
  if (name === undefined && first) {
    if (conflicts.length === 1 || isAsking) return first;
    const names = listOf(
      conflicts.map(({ subject }) => subject),
      10,
    );
    throw new UserError(`several conflicts are waiting: ${names}`, 'Name one: supervise resolve ITEM');
  }
  const pending = conflicts.find(({ subject }) => subject === name);
  if (pending) return pending;
  const isBranch = name === state.target.name || name === remoteBranch(state);
  const subject = isBranch ? name : findItem(state, name ?? '').item.id;
  throw new UserError(
    `${subject} has no conflict that waits for you`,
    'See what does with: supervise status',
  );
}
