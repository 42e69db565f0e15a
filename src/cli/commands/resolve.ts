import { inert, listOf, oneLine, shellQuote } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { fold } from '../../core/fold.js';
import { remoteBranch } from '../../core/publish/queries.js';
import { findItem } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import { readJournal } from '../../engine/journal/journal.js';
import { openProject } from '../../engine/startup/project.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { type Dispute, openResolution } from '../conflicts/session.js';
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
  const disputes = [...disputesOf(state), ...remoteDispute(state)];
  if (name === undefined && disputes.length === 0) {
    console.log('No conflict is waiting for you.');
    return;
  }
  const dispute = choose(state, disputes, name, take === undefined && hasTerminal());
  if (take === undefined && !hasTerminal()) {
    throw new UserError(
      `${dispute.subject} conflicts in ${listOf(dispute.files, 10)}, and there is no terminal to ask on`,
      `Run this in a terminal, or take a side: supervise resolve ${shellQuote(dispute.subject)} --take ours|theirs`,
    );
  }

  const resolution = await openResolution(project, state, dispute);
  if (take !== undefined) {
    for (const { path, isResolved, kind } of await resolution.files()) {
      if (!isResolved || kind === 'lock file') await resolution.takeFile(path, take);
    }
    console.log(inert(await resolution.submit()));
    return;
  }
  const { promptResolution } = await loadTui(() => import('../../tui/conflict/prompt.js'));
  const reply = await promptResolution(resolution, process);
  console.log(
    inert(
      reply ?? `Your choices so far are kept. To go on: supervise resolve ${shellQuote(dispute.subject)}`,
    ),
  );
}

function disputesOf({ backlog, target }: State): Dispute[] {
  const items = [...backlog].flatMap(({ item, status, conflict }): Dispute[] =>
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

function remoteDispute(state: State): Dispute[] {
  const { commit, conflicts: files } = state.remote;
  if (!files || !commit || !state.rules.push) return [];
  const title = "others' pushes against the green line";
  return [{ subject: remoteBranch(state), title, commit, files, isItem: false, isRemote: true }];
}

function choose(state: State, disputes: Dispute[], name: string | undefined, isAsking: boolean): Dispute {
  const [first] = disputes;
  if (name === undefined && first) {
    if (disputes.length === 1 || isAsking) return first;
    const names = listOf(
      disputes.map(({ subject }) => subject),
      10,
    );
    throw new UserError(`several conflicts are waiting: ${names}`, 'Name one: supervise resolve ITEM');
  }
  const dispute = disputes.find(({ subject }) => subject === name);
  if (dispute) return dispute;
  const isBranch = name === state.target.name || name === remoteBranch(state);
  const subject = isBranch ? name : findItem(state, name ?? '').item.id;
  throw new UserError(
    `${subject} has no conflict that waits for you`,
    'See what does with: supervise status',
  );
}
