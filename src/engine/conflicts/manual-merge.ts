import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import type { Hunk, HunkChoice, Side } from '../../core/conflicts/hunks.js';
import { surroundings } from '../../core/conflicts/hunks.js';
import type { ConflictedFile, ConflictKind } from '../../core/conflicts/session.js';
import {
  findLinkedPaths,
  hunksIn,
  listUnmerged,
  markResolved,
  readMergedText,
  takeHunks,
  takeVersion,
} from '../../git/conflicted-merge.js';
import { saveAside } from '../../git/refs.js';
import { fingerprint } from '../../git/snapshot.js';
import type { Worktree } from '../../git/worktree.js';
import type { MergeInProgress } from './merge-in-progress.js';
import type { MergeRecord } from './merge-record.js';
import { writeMergeRecord } from './merge-record.js';
import { UndoLog } from './undo-log.js';

const CONTEXT_LINES = 20;

type MergedFile = MergeRecord['files'][number];

/** One thing for the user to decide. A rename has several files, and the first names it. */
export interface Decision {
  path: string;
  kind: ConflictKind;
  files: MergedFile[];
}

/** A merge as the user settles it: decision by decision, each of which can be undone. */
export class ManualMerge {
  private constructor(
    readonly merge: MergeInProgress,
    readonly decisions: Decision[],
    private readonly undoLog: UndoLog,
  ) {}

  static async open(merge: MergeInProgress): Promise<ManualMerge> {
    const { worktree, record, request } = merge;
    writeMergeRecord(worktree, { ...record, isSubmitted: undefined });
    const hasMoves = record.files.some(({ ours, theirs }) => !ours || !theirs);
    const links = hasMoves ? await findLinkedPaths(worktree.repository.git, merge.ours, request.theirs) : [];
    const decisions = groupFiles(record.files, links);
    const undoLog = new UndoLog(worktree);
    await undoLog.keepOriginals(decisions.map(pathsOf));
    return new ManualMerge(merge, decisions, undoLog);
  }

  get worktree(): Worktree {
    return this.merge.worktree;
  }

  async files(): Promise<ConflictedFile[]> {
    const unmerged = await this.unmerged();
    return this.decisions.map((decision) => {
      const { path, kind, files } = decision;
      const isText = kind === 'content' || kind === 'add/add';
      const isOpen = files.some((file) => unmerged.has(file.path));
      // A renamed file may conflict in its text too, once its name is chosen.
      const marked = (isText ? isOpen : kind === 'rename' && !isOpen) ? this.markedFile(decision) : undefined;
      const text = marked && readMergedText(this.worktree, marked.path);
      const around = marked && text ? surroundings(text, marked.hunks, CONTEXT_LINES) : [];
      const hunks = (marked?.hunks ?? []).map(({ ours, base, theirs }, index) => ({
        ours: toUtf8(ours),
        base: toUtf8(base),
        theirs: toUtf8(theirs),
        line: around[index]?.line ?? 1,
        before: around[index]?.before.map(toUtf8) ?? [],
        after: around[index]?.after.map(toUtf8) ?? [],
      }));
      const hasNoMarker = isText && hunksIn(this.worktree, path)?.length === 0;
      return {
        path,
        label: labelOf(decision),
        kind,
        hunks,
        isResolved: hunks.length === 0 && (!isOpen || hasNoMarker),
      };
    });
  }

  takeHunk(path: string, index: number, choice: HunkChoice): Promise<void> {
    const decision = this.decisionOf(path);
    const marked = this.markedFile(decision);
    return this.undoLog.step(pathsOf(decision), () =>
      takeHunks(this.worktree, marked?.path ?? path, marked?.hunks.slice(index, index + 1) ?? [], choice),
    );
  }

  /** Settles what is open in the file: its hunks, or else which version stands. What merged cleanly stays. */
  async takeFile(path: string, choice: HunkChoice): Promise<void> {
    const decision = this.decisionOf(path);
    const { worktree } = this;
    const marked = (await this.files()).find((file) => file.path === path)?.hunks.length
      ? this.markedFile(decision)
      : undefined;
    if (!marked && choice === 'both' && decision.files.length === 1)
      throw new UserError(`${path} has no hunks to keep both of`, 'Take one side, or edit it.');
    await this.undoLog.step(pathsOf(decision), async () => {
      if (marked) return takeHunks(worktree, marked.path, marked.hunks, choice);
      for (const file of decision.files)
        await takeVersion(worktree, file.path, choice === 'both' ? (file.ours ?? file.theirs) : file[choice]);
    });
  }

  /** Runs an editor on the decision's files. Once they have changed and hold no marker, they stand as they are. */
  async edit(path: string, run: (file: string) => Promise<void>): Promise<void> {
    const paths = pathsOf(this.decisionOf(path));
    const file = paths.find((each) => existsSync(join(this.worktree.path, each))) ?? path;
    const before = this.undoLog.digest(paths);
    await run(join(this.worktree.path, file));
    const isSettled =
      paths.length === 1 && this.undoLog.digest(paths) !== before && !hunksIn(this.worktree, file)?.length;
    if (isSettled) await markResolved(this.worktree, file);
  }

  async undo(): Promise<string | undefined> {
    return (await this.undoLog.undo())?.[0];
  }

  /** Returns the ref that keeps all the files as they were. */
  async startOver(path: string): Promise<string> {
    const kept = await this.saveFiles();
    await this.undoLog.startOver(pathsOf(this.decisionOf(path)));
    return kept;
  }

  /** Puts the files as they are now on a ref, which it returns. */
  async saveFiles(): Promise<string> {
    const { worktree, merge } = this;
    const args = [
      'commit-tree',
      '--no-gpg-sign',
      '-m',
      'An unfinished resolution',
      '-p',
      merge.ours,
      await fingerprint(worktree),
    ];
    return saveAside(worktree.repository, 'resolution', await worktree.git.run(args));
  }

  decisionOf(path: string): Decision {
    const decision = this.decisions.find((each) => each.path === path);
    if (!decision) throw new Error(`${path} is not in conflict`);
    return decision;
  }

  markedFile(decision: Decision): { path: string; hunks: Hunk[] } | undefined {
    return pathsOf(decision)
      .map((path) => ({ path, hunks: hunksIn(this.worktree, path) ?? [] }))
      .find(({ hunks }) => hunks.length > 0);
  }

  private async unmerged(): Promise<Set<string>> {
    return new Set((await listUnmerged(this.worktree.git)).map(({ path }) => path));
  }
}

export function pathsOf({ files }: Decision): string[] {
  return files.map(({ path }) => path);
}

/** Where a side has the file. */
export function pathOn(side: Side | 'base', { files }: Decision): MergedFile | undefined {
  return files.find((file) => file[side] !== undefined);
}

function groupFiles(files: MergedFile[], links: string[][]): Decision[] {
  const left = new Set(files);
  return files.flatMap((file): Decision[] => {
    if (!left.has(file)) return [];
    const linked = links.find((paths) => paths.includes(file.path)) ?? [];
    const group = files.filter((other) => other === file || (left.has(other) && linked.includes(other.path)));
    for (const member of group) left.delete(member);
    return [{ path: file.path, kind: group.length > 1 ? 'rename' : file.kind, files: group }];
  });
}

function labelOf(decision: Decision): string {
  if (decision.files.length === 1) return decision.path;
  const [base, ours, theirs] = (['base', 'ours', 'theirs'] as const).map(
    (side) => pathOn(side, decision)?.path,
  );
  return `${base === undefined ? '' : `${base} → `}${[ours, theirs].filter(Boolean).join(' or ')}`;
}

function toUtf8(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString();
}
