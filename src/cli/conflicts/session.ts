import { join } from 'node:path';
import { execa } from 'execa';
import type { ConflictSession } from '../../core/conflicts/session.js';
import type { Command } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import type { PendingConflict } from '../../core/views/pending-conflicts.js';
import { closeMerge, openPendingMerge, submitResolution } from '../../engine/conflicts/submit.js';
import type { Project } from '../../engine/startup/project.js';
import { inheritedEnvironment } from '../../process/environment.js';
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
  const merge = await openPendingMerge(project, state, pending);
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
  const closeWith = (command: Command): Promise<string> =>
    closeMerge(project, merge, command).then(describeReceipt);
  return {
    subject: item,
    title,
    isItem,
    hasResolver:
      isItem && !state.plan.items.get(item)?.reset && project.settings.roles.resolver !== undefined,
    files: () => merge.files(),
    takeHunk: (path, index, choice) => merge.takeHunk(path, index, choice),
    takeFile: (path, choice) => merge.takeFile(path, choice),
    startOver: () => merge.startOver(),
    edit: (path) => openInEditor(join(cwd, path)).then(() => merge.accept(path)),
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
    submit: () => submitResolution(project, state, pending, merge).then(describeReceipt),
    askResolver: (hint) => closeWith({ name: 'ask-resolver', item, hint }),
    redo: () => closeWith({ name: 'retry', item, allow: [] }),
    skip: () => closeWith({ name: 'skip', item }),
  };
}
