import { join } from 'node:path';
import { execa } from 'execa';
import { digestOutput } from '../../base/output-digest.js';
import { listOf } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { ConflictSession } from '../../core/conflicts/session.js';
import type { Command } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import { MergeInProgress } from '../../engine/conflicts/merge-in-progress.js';
import type { Project } from '../../engine/startup/project.js';
import { conflictPath } from '../../engine/worktrees/lease.js';
import { findLeftoverMarkers } from '../../git/conflicted-merge.js';
import { ATTEMPT_REFS } from '../../git/refs.js';
import { snapshot } from '../../git/snapshot.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { sendOrJournal } from '../commands/control.js';
import { openInEditor } from '../terminal/editor.js';

/** A conflict that waits for a person. */
export interface PendingConflict {
  subject: string;
  title: string;
  /** Theirs. */
  commit: string;
  /** Default: the green line. */
  ours?: string;
  files: readonly string[];
  isItem: boolean;
  isRemote?: boolean;
}

/** Opens the conflict in a worktree of its own, so neither the person's checkout nor the fleet is disturbed. */
export async function openConflictSession(
  project: Project,
  state: State,
  pending: PendingConflict,
): Promise<ConflictSession> {
  const { repository, settings, paths } = project;
  const { subject: item, title, isItem, commit: theirs } = pending;
  // Others' edits to the plan are no more the last word than the person's own.
  const records = [state.plan.path, settings.signs].filter(
    (path) => !(pending.isRemote && pending.files.includes(path)),
  );
  const merge = await MergeInProgress.resume(repository, conflictPath(paths, theirs), {
    ours: pending.ours ?? state.line.commit,
    theirs,
    lockFiles: settings.lockFiles,
    settled: { paths: records, side: isItem ? 'ours' : 'theirs' },
  });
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
  const end = async (command: Command): Promise<string> => {
    const reply = await sendOrJournal(paths, command);
    merge.remove();
    return reply;
  };
  return {
    subject: item,
    title,
    isItem,
    hasResolver: isItem && !state.plan.items.get(item)?.reset && settings.roles.resolver !== undefined,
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
    submit: async () => end(await offer(project, state, pending, merge)),
    askResolver: (hint) => end({ name: 'ask-resolver', item, hint }),
    redo: () => end({ name: 'retry', item, allow: [] }),
    skip: () => end({ name: 'skip', item }),
  };
}

async function offer(
  { settings }: Project,
  state: State,
  pending: PendingConflict,
  merge: MergeInProgress,
): Promise<Command> {
  const { worktree, ours: base } = merge;
  const open = (await merge.files()).filter(({ isResolved }) => !isResolved).map(({ path }) => path);
  if (open.length > 0)
    throw new UserError(`${listOf(open)} is not resolved yet.`, 'Take a side, or edit it.');

  for (const line of merge.regenerators) {
    const options = { env: inheritedEnvironment(), extendEnv: false, timeout: settings.limits.gateTimeMs };
    const result = await execa('sh', ['-c', line], {
      ...options,
      cwd: worktree.path,
      stdin: 'ignore',
      all: true,
      reject: false,
    });
    if (result.failed) {
      const remedy = `Mend the manifests in ${worktree.path}, or set lockFiles in supervise.yaml.`;
      throw new UserError(
        `the lock file could not be made again (${line}): ${digestOutput(result.all, 1000)}`,
        remedy,
      );
    }
  }
  const { work } = await snapshot(worktree, {
    base,
    ref: `${ATTEMPT_REFS}/${state.run.id}/resolved-${Date.now()}`,
    message: `A person's resolution for ${pending.subject}\n`,
    isGuarded: (path) => pending.isItem && path === state.plan.path,
    isForeign: () => false,
    landsOutsideLinks: true,
    landsClones: true,
  });
  const markers = await findLeftoverMarkers(worktree.git, {
    ours: base,
    theirs: pending.commit,
    resolved: work?.commit ?? base,
  });
  if (markers.length > 0)
    throw new UserError(`a conflict marker is left at ${listOf(markers)}.`, 'Edit it out.');
  const resolved = { theirs: pending.commit, base, work };
  if (pending.isRemote) return { name: 'resolve-remote', offer: resolved };
  return { name: 'resolve', item: pending.isItem ? pending.subject : undefined, offer: resolved };
}
