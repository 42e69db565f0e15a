import { cpSync, mkdirSync, readFileSync, readlinkSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { removeTreeSync } from '../../base/remove-tree.js';
import type { Worktree } from '../../git/worktree.js';
import { stampOf, statsOf } from './untracked.js';

const paths = z.array(z.string());
const stamps = z.array(z.tuple([z.string(), z.string()]));

export const setupFactsSchema = z.object({
  /** A digest of all that the set-up depends on outside the tree. */
  key: z.string(),
  commit: z.string(),
  /** False if it failed, or did what cannot be done again without running it. */
  isReusable: z.boolean(),
  /** Absent where the file system does not record them. */
  reads: z.object({ files: paths, folders: paths }).optional(),
  /** The untracked files and folders that it made or changed. */
  outputs: stamps,
  /** The tracked files that it changed or deleted. */
  edits: paths,
  /** The copies that it read, changed or deleted, with the stamps of their originals. */
  usedCopies: stamps,
  /** Those of them that it changed or deleted. */
  changedCopies: paths,
});

export type SetupFacts = z.infer<typeof setupFactsSchema>;

/** What the set-up last did in a worktree. It is kept in the worktree's git folder, and lasts as long as that does. */
export class SetupRecord {
  readonly outputs: Map<string, string>;

  private constructor(
    private readonly worktree: Worktree,
    readonly facts: SetupFacts,
  ) {
    this.outputs = new Map(facts.outputs);
  }

  static read(worktree: Worktree): SetupRecord | undefined {
    try {
      const text = readFileSync(join(folderOf(worktree), 'record.json'), 'utf8');
      return new SetupRecord(worktree, setupFactsSchema.parse(JSON.parse(text)));
    } catch {
      return undefined;
    }
  }

  /** With the worktree as the set-up has just left it. */
  static write(worktree: Worktree, facts: SetupFacts): SetupRecord {
    const folder = folderOf(worktree);
    SetupRecord.remove(worktree);
    mkdirSync(folder);
    for (const path of facts.edits) copyEntry(join(worktree.path, path), join(folder, 'edits', path));
    worktree.jobRepository.saveSettings(join(folder, 'git'));
    writeFileSync(join(folder, 'draft.json'), JSON.stringify(facts));
    renameSync(join(folder, 'draft.json'), join(folder, 'record.json'));
    return new SetupRecord(worktree, facts);
  }

  static remove(worktree: Worktree): void {
    // The record goes first, so that a crash leaves none that lacks its files.
    for (const path of [join(folderOf(worktree), 'record.json'), folderOf(worktree)]) removeTreeSync(path);
  }

  /** Does again what a checkout undoes: the edits to tracked files, and the hooks and settings for git. */
  reapply(): void {
    const { worktree, facts } = this;
    for (const path of facts.edits)
      if (!this.isAsSetUp(path)) copyEntry(this.savedEdit(path), join(worktree.path, path));
    worktree.jobRepository.restoreSettings(join(folderOf(worktree), 'git'));
  }

  /** Whether the set-up made or changed this path, and nothing has changed it since. */
  isAsSetUp(path: string): boolean {
    const file = join(this.worktree.path, path);
    if (this.facts.edits.includes(path)) return contentOf(file) === contentOf(this.savedEdit(path));
    const stats = statsOf(file);
    return stats !== undefined && this.outputs.get(path) === stampOf({ stats, isKept: false });
  }

  private savedEdit(path: string): string {
    return join(folderOf(this.worktree), 'edits', path);
  }
}

function folderOf({ gitDir }: Worktree): string {
  return join(gitDir, 'supervise-setup');
}

/** A file that is missing is deleted at `to` as well. A submodule is left alone. */
export function copyEntry(from: string, to: string): void {
  if ([from, to].some((path) => statsOf(path)?.isDirectory())) return;
  rmSync(to, { force: true });
  if (statsOf(from)) cpSync(from, to, { verbatimSymlinks: true });
}

function contentOf(path: string): string | undefined {
  const stats = statsOf(path);
  if (!stats || stats.isDirectory()) return undefined;
  return `${stats.mode} ${stats.isSymbolicLink() ? readlinkSync(path) : readFileSync(path, 'latin1')}`;
}
