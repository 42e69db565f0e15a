import { mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ACP_PROJECT_FILES } from '../../agents/acp/traits.js';
import type { ProjectFile } from '../../agents/adapter.js';
import { ADAPTERS } from '../../agents/adapters.js';
import { listOf } from '../../base/text.js';
import { messageOf } from '../../base/user-error.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';
import { forgetLentFiles, lentFiles, recordLentFiles } from '../../git/lent-files.js';
import type { Worktree } from '../../git/worktree.js';
import { isDiskFull } from '../storage/disk.js';
import { copyInto, isEditedCopy } from '../worktrees/copies.js';
import { statsOf } from '../worktrees/untracked.js';
import type { AgentContext } from './context.js';
import { findAgentFiles, MAX_AGENT_FILES } from './find-agent-files.js';

/**
 * Puts the user's untracked instructions and settings for a CLI in a worktree, and returns what takes them out again.
 * They are there only while the agent runs, so that no check can come to depend on them.
 */
export async function lendAgentFiles(
  { repository, recorder }: Pick<AgentContext, 'repository' | 'recorder'>,
  spec: AgentSpec,
  worktree: Worktree | undefined,
): Promise<() => void> {
  if (!worktree || 'command' in spec) return () => {};
  const [name, projectFiles] =
    'acp' in spec ? ['the ACP agent', ACP_PROJECT_FILES] : [spec.use, ADAPTERS[spec.use].projectFiles];
  const found = await findAgentFiles(repository, projectFiles);
  if (found.length > MAX_AGENT_FILES)
    recorder.warn(
      `Your untracked files for ${name} number over ${MAX_AGENT_FILES}, and it gets only that many`,
    );
  const paths = found.slice(0, MAX_AGENT_FILES).filter((path) => !statsOf(join(worktree.path, path)));
  if (paths.length === 0) {
    forgetLentFiles(worktree);
    return () => {};
  }
  const newFolders = [...new Set(paths.flatMap(foldersAbove))].filter(
    (path) => !statsOf(join(worktree.path, path)),
  );

  recordLentFiles(worktree, paths);
  for (const path of paths) {
    await copyInto(repository.root, worktree.path, [path]).catch((error) => {
      if (isDiskFull(error)) throw error;
      recorder.warn(`${name} works without your ${path}: ${messageOf(error)}`);
    });
  }
  const lentAt = Date.now();
  return () => {
    const edited: string[] = [];
    try {
      for (const path of paths) {
        // Whatever now has a file or a link in a folder's place is the agent's, and must not be followed.
        if (!foldersAbove(path).every((folder) => statsOf(join(worktree.path, folder))?.isDirectory()))
          continue;
        if (isEditedCopy(repository.root, worktree.path, path, lentAt)) edited.push(path);
        rmSync(join(worktree.path, path), { force: true });
      }
      forgetLentFiles(worktree);
    } catch {
      // The record stays, and keeps what is left out of the commit.
    }
    for (const folder of newFolders.toSorted().toReversed()) removeIfEmpty(join(worktree.path, folder));
    if (edited.length > 0)
      recorder.warn(
        `An agent's changes to ${listOf(edited)} are left out. Commit such a file if agents should edit it`,
      );
  };
}

/**
 * Puts a file of ours in a worktree, in the same way. Returns undefined if its place is taken. Call it after
 * `lendAgentFiles`, and take the file back first.
 */
export function lendOwnFile(worktree: Worktree, { path, text }: ProjectFile): (() => void) | undefined {
  const file = join(worktree.path, path);
  const isFolderThere = (): boolean | undefined => statsOf(dirname(file))?.isDirectory();
  if (isFolderThere() === false || statsOf(file)) return undefined;
  const others = [...lentFiles(worktree)].filter(Boolean);
  recordLentFiles(worktree, [...others, path]);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return () => {
    // A file that the agent has rewritten is its work.
    if (isFolderThere() && statsOf(file)?.isFile() && readFileSync(file, 'utf8') === text) rmSync(file);
    if (others.length === 0) forgetLentFiles(worktree);
    removeIfEmpty(dirname(file));
  };
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds the agent's work.
  }
}
