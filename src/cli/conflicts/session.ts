import { execa } from 'execa';
import { listOf, oneLine } from '../../base/text.js';
import { failureIn } from '../../core/attempts/outcome.js';
import type { ConflictSession } from '../../core/conflicts/session.js';
import { itemNumbers } from '../../core/plan/find-item.js';
import { hasOwnId } from '../../core/plan/item.js';
import type { Command } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import type { PendingConflict } from '../../core/views/pending-conflicts.js';
import { describeOurAuthors, describeSides, previewMerge } from '../../engine/conflicts/merge-views.js';
import { closeMerge, openPendingMerge, submitResolution } from '../../engine/conflicts/submit.js';
import type { Project } from '../../engine/startup/project.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { shortId } from '../../report/figures.js';
import { openInEditor } from '../terminal/editor.js';
import { describeReceipt } from '../terminal/receipt.js';

/** What the conflict screen works on: the merge, and the programs that take over the terminal to edit it. */
export async function openConflictSession(
  project: Project,
  state: State,
  pending: PendingConflict,
): Promise<ConflictSession> {
  const { subject: item, title } = pending;
  const isItem = pending.kind === 'item';
  const { manual, notice } = await openPendingMerge(project, state, pending);
  const { merge } = manual;
  const last = isItem ? state.plan.items.get(item)?.attempts.at(-1) : undefined;
  const numbers = itemNumbers(state);
  const nameOf = (id: string): string => {
    const named = state.plan.items.get(id)?.item;
    return named && !hasOwnId(named) ? `#${numbers.get(id)} ${oneLine(named.title, 60)}` : id;
  };
  const cwd = merge.worktree.path;
  const runInTerminal = async (file: string, args: string[]): Promise<void> => {
    await execa(file, args, {
      cwd,
      env: inheritedEnvironment(),
      extendEnv: false,
      stdio: 'inherit',
      reject: false,
    });
  };
  const closeWith = async (command: Command): Promise<string> => {
    const kept = await manual.saveFiles();
    return `${describeReceipt(await closeMerge(project, merge, command))}\nThe files as you left them are kept on ${kept}`;
  };
  return {
    subject: item,
    name: isItem ? nameOf(item) : item,
    title,
    isItem,
    notice,
    failure:
      last?.kind === 'check' || last?.kind === 'resolve'
        ? last.refusal?.isRed
          ? last.refusal
          : failureIn(last.outcome)
        : undefined,
    hasResolver:
      isItem && !state.plan.items.get(item)?.reset && project.settings.roles.resolver !== undefined,
    files: () => manual.files(),
    async oursBy(path, hunk) {
      const authors = await describeOurAuthors(manual, path, hunk);
      return (
        listOf(
          authors.map(({ item: id, commit, subject }) => (id ? nameOf(id) : `${shortId(commit)} ${subject}`)),
        ) || 'the green line'
      );
    },
    sides: (path) => describeSides(manual, path),
    preview: (path) => previewMerge(manual, path),
    takeHunk: (path, index, choice) => manual.takeHunk(path, index, choice),
    takeFile: (path, choice) => manual.takeFile(path, choice),
    undo: () => manual.undo(),
    startOver: (path) => manual.startOver(path),
    edit: (path) => manual.edit(path, openInEditor),
    mergetool: (path) =>
      runInTerminal('git', [
        '-c',
        'mergetool.keepBackup=false',
        '--literal-pathspecs',
        'mergetool',
        '--no-prompt',
        '--',
        path,
      ]),
    shell() {
      console.log(`The merge is in progress in ${cwd}. Leave this shell to come back.`);
      return runInTerminal(process.env.SHELL || 'sh', []);
    },
    submit: () => submitResolution(project, state, pending, manual).then(describeReceipt),
    askResolver: (hint) => closeWith({ name: 'ask-resolver', item, hint }),
    redo: () => closeWith({ name: 'retry', item, allow: [] }),
    skip: () => closeWith({ name: 'skip', item }),
  };
}
