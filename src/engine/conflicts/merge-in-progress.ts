import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { listOf } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { regenerator } from '../../checks/lock-files.js';
import type { HunkChoice, Side } from '../../core/conflicts/hunks.js';
import type { ConflictedFile, ConflictKind } from '../../core/conflicts/session.js';
import { type Author, authorsOf, authorsOfPassage } from '../../git/authors.js';
import {
  conflictKindOf,
  hunksIn,
  listUnmerged,
  markResolved,
  startMerge,
  takeHunks,
  takeVersion,
} from '../../git/conflicted-merge.js';
import type { Repository } from '../../git/repository.js';
import { Worktree } from '../../git/worktree.js';

const mergeRecordSchema = z.object({
  ours: z.string(),
  files: z.array(
    z.object({
      path: z.string(),
      kind: z.enum(['content', 'add/add', 'binary', 'delete/modify', 'rename', 'lock file']),
      base: z.string().optional(),
      ours: z.string().optional(),
      theirs: z.string().optional(),
    }),
  ),
});
type MergeRecord = z.infer<typeof mergeRecordSchema>;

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
    private readonly request: MergeRequest,
    private record: MergeRecord,
  ) {}

  /** Starts the merge. `worktree` must be clean and at `request.ours`. */
  static async start(worktree: Worktree, request: MergeRequest): Promise<MergeInProgress> {
    return new MergeInProgress(worktree, request, await begin(worktree, request));
  }

  /** Reopens the merge at `path` with the user's earlier choices, or starts it there. */
  static async resume(repository: Repository, path: string, request: MergeRequest): Promise<MergeInProgress> {
    const found = Worktree.find(repository, path);
    const record = found && readRecord(found);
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

  async files(): Promise<ConflictedFile[]> {
    const { git } = this.worktree;
    const unmerged = new Set((await listUnmerged(this.worktree.jobGit)).map(({ path }) => path));
    const files: ConflictedFile[] = [];
    for (const file of this.record.files) {
      const { path, kind } = file;
      const marked = hunksIn(this.worktree, path);
      const isText = kind === 'content' || kind === 'add/add';
      const isResolved = !unmerged.has(path) || (isText && marked?.length === 0);
      const authors = await authorsOf(git, this.ours, this.request.theirs, [path]);
      const hunks: ConflictedFile['hunks'] = [];
      for (const { ours, base, theirs, line } of isResolved ? [] : (marked ?? [])) {
        const by = await authorsOfPassage(
          git,
          { commit: this.ours, path },
          Buffer.from(ours, 'latin1'),
          authors,
        );
        hunks.push({
          ours: latin1ToUtf8(ours),
          base: latin1ToUtf8(base),
          theirs: latin1ToUtf8(theirs),
          line,
          oursBy: names(by),
        });
      }
      const did = { ours: describeSide(file.base, file.ours), theirs: describeSide(file.base, file.theirs) };
      files.push({ path, kind, isResolved, hunks, did, oursBy: names(authors) });
    }
    return files;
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

  async takeHunk(path: string, index: number, choice: HunkChoice): Promise<void> {
    await takeHunks(this.worktree, path, hunksIn(this.worktree, path)?.slice(index, index + 1) ?? [], choice);
  }

  /** Settles what conflicts in the file. What merged cleanly in it stays, from both sides. */
  async takeFile(path: string, choice: HunkChoice): Promise<void> {
    const file = this.record.files.find((other) => other.path === path);
    const hunks = file?.ours && file.theirs ? hunksIn(this.worktree, path) : undefined;
    if (hunks?.length) return takeHunks(this.worktree, path, hunks, choice);
    if (choice === 'both')
      throw new UserError(`${path} has no hunks to keep both of`, 'Take one side, or edit it.');
    return takeVersion(this.worktree, path, file?.[choice]);
  }

  /** After an edit by hand: the file stands as it is, unless it still has markers. */
  async accept(path: string): Promise<void> {
    if (!hunksIn(this.worktree, path)?.length) await markResolved(this.worktree, path);
  }

  async startOver(): Promise<void> {
    await this.worktree.resetForUser(this.request.ours);
    this.record = await begin(this.worktree, this.request);
  }

  remove(): void {
    for (const folder of [this.worktree.path, this.worktree.gitDir])
      rmSync(folder, { recursive: true, force: true });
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
  writeFileSync(recordPath(worktree), JSON.stringify(record));
  return record;
}

function readRecord(worktree: Worktree): MergeRecord | undefined {
  try {
    return mergeRecordSchema.parse(JSON.parse(readFileSync(recordPath(worktree), 'utf8')));
  } catch {
    return undefined;
  }
}

function recordPath({ gitDir }: Worktree): string {
  return join(gitDir, 'supervise-merge.json');
}

function describeSide(base: string | undefined, version: string | undefined): string {
  if (version === undefined) return base ? 'deleted or moved it' : 'has no file here';
  return base ? 'changed it' : 'added it';
}

function names(authors: Author[]): string {
  return (
    listOf(authors.map(({ item, commit, subject }) => item ?? `${commit.slice(0, 7)} ${subject}`)) ||
    'the green line'
  );
}

function latin1ToUtf8(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}
