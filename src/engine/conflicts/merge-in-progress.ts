import { regenerator } from '../../checks/lock-files.js';
import type { Side } from '../../core/conflicts/hunks.js';
import type { ConflictKind } from '../../core/conflicts/session.js';
import { conflictKindOf, listUnmerged, startMerge, takeVersion } from '../../git/conflicted-merge.js';
import type { Repository } from '../../git/repository.js';
import { Worktree } from '../../git/worktree.js';
import type { MergeRecord } from './merge-record.js';
import { readMergeRecord, removeWorktree, writeMergeRecord } from './merge-record.js';

export interface MergeRequest {
  ours: string;
  theirs: string;
  lockFiles: Record<string, string>;
  /** Files that are never merged as text, and the side that they are taken from. */
  settled: { paths: string[]; side: Side };
}

/** A conflicted merge in a worktree. All its state is there, so an editor, a shell or an agent can carry it on. */
export class MergeInProgress {
  private constructor(
    readonly worktree: Worktree,
    readonly request: MergeRequest,
    readonly record: MergeRecord,
  ) {}

  /** Starts the merge. `worktree` must be clean and at `request.ours`. */
  static async start(worktree: Worktree, request: MergeRequest): Promise<MergeInProgress> {
    return new MergeInProgress(worktree, request, await begin(worktree, request));
  }

  /** Reopens the merge at `path` with the user's earlier choices, or starts it there. */
  static async resume(repository: Repository, path: string, request: MergeRequest): Promise<MergeInProgress> {
    const found = Worktree.find(repository, path);
    const record = found && readMergeRecord(found);
    if (found && record) return new MergeInProgress(found, request, record);
    const worktree = found ?? (await Worktree.create(repository, path, request.ours));
    await worktree.resetForUser(request.ours);
    return MergeInProgress.start(worktree, request);
  }

  /** The commit of the green line that the merge is onto. */
  get ours(): string {
    return this.record.ours;
  }

  /** All but the lock files, which nobody resolves by hand. */
  get conflicts(): MergeRecord['files'] {
    return this.record.files.filter(({ kind }) => kind !== 'lock file');
  }

  /** The shell lines that make the conflicted lock files again. */
  get regenerators(): string[] {
    const lockFiles = this.record.files.filter(({ kind }) => kind === 'lock file');
    return lockFiles.flatMap(({ path }) => regenerator(path, this.request.lockFiles) ?? []);
  }

  /** The conflicts that can't be marked in the text, and that git has not been told are resolved. */
  async undecided(): Promise<string[]> {
    const unmerged = new Set((await listUnmerged(this.worktree.jobGit)).map(({ path }) => path));
    const isUnmarked = ({ kind }: MergeRecord['files'][number]): boolean =>
      kind !== 'content' && kind !== 'add/add';
    return this.conflicts
      .filter((file) => isUnmarked(file) && unmerged.has(file.path))
      .map(({ path }) => path);
  }

  remove(): void {
    removeWorktree(this.worktree);
  }
}

async function begin(
  worktree: Worktree,
  { ours, theirs, lockFiles, settled }: MergeRequest,
): Promise<MergeRecord> {
  const record: MergeRecord = { ours, files: [] };
  for (const file of await startMerge(worktree, theirs)) {
    if (settled.paths.includes(file.path)) {
      await takeVersion(worktree, file.path, file[settled.side]);
      continue;
    }
    const isLock = file.ours && file.theirs && regenerator(file.path, lockFiles) !== undefined;
    const kind: ConflictKind = isLock ? 'lock file' : conflictKindOf(worktree, file);
    if (isLock) await takeVersion(worktree, file.path, file.ours);
    record.files.push({ ...file, kind });
  }
  writeMergeRecord(worktree, record);
  return record;
}
