import { lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Hunk,
  type HunkChoice,
  leftoverMarker,
  parseHunks,
  settleHunks,
} from '../core/conflicts/hunks.js';
import type { ConflictKind } from '../core/conflicts/session.js';
import { readBlob } from './blobs.js';
import { fields, type Git, GitError } from './git.js';
import { mergeTrees } from './merge.js';
import { withSafeMergeDrivers } from './merge-drivers.js';
import type { Worktree } from './worktree.js';

/** A path that git could not merge, with the index entry, as `mode id`, of each version that exists. */
export interface UnmergedFile {
  path: string;
  base?: string;
  ours?: string;
  theirs?: string;
}

const STAGES = { 1: 'base', 2: 'ours', 3: 'theirs' } as const;

/** Leaves the merge of `theirs` in progress in a clean worktree, and returns its conflicts. */
export async function startMerge(worktree: Worktree, theirs: string): Promise<UnmergedFile[]> {
  const config = ['-c', 'merge.conflictStyle=diff3', '-c', 'rerere.enabled=false'];
  const flags = [
    '--no-commit',
    '--no-ff',
    '--no-squash',
    '--no-verify-signatures',
    '--allow-unrelated-histories',
  ];
  const git = await withSafeMergeDrivers(worktree.git);
  const result = await git.tryRun([...config, 'merge', ...flags, theirs]);
  const unmerged = await listUnmerged(git);
  if (result.exitCode !== 0 && result.exitCode !== 1) throw new GitError('start the merge', result.stderr);
  return unmerged;
}

export async function listUnmerged(git: Git): Promise<UnmergedFile[]> {
  const files = new Map<string, UnmergedFile>();
  for (const entry of fields(await git.run(['ls-files', '--unmerged', '-z']))) {
    const [, version = '', stage, path = ''] = /^(\d+ \w+) ([123])\t(.*)$/s.exec(entry) ?? [];
    files.set(path, { ...files.get(path), path, [STAGES[Number(stage) as 1 | 2 | 3]]: version });
  }
  return [...files.values()];
}

/** The sets of paths that one move ties together, as when the two sides renamed a file differently. */
export async function findLinkedPaths(git: Git, ours: string, theirs: string): Promise<string[][]> {
  const args = [
    'merge-tree',
    '--write-tree',
    '-z',
    '--name-only',
    '--allow-unrelated-histories',
    ours,
    theirs,
  ];
  const { stdout } = await (await withSafeMergeDrivers(git)).tryRun(args);
  // After the files, each message is a count, that many paths, its kind and its text.
  const parts = stdout.toString().split('\0');
  const sets: string[][] = [];
  for (let at = parts.indexOf('') + 1; Number(parts[at]) > 0; ) {
    const end = at + 1 + Number(parts[at]);
    if (/rename|distinct modes/.test(parts[end] ?? '')) sets.push(parts.slice(at + 1, end));
    at = end + 2;
  }
  return sets;
}

export function conflictKindOf(worktree: Worktree, { path, base, ours, theirs }: UnmergedFile): ConflictKind {
  if (!ours || !theirs) return base && (ours || theirs) ? 'delete/modify' : 'rename';
  if (readMergedText(worktree, path) === undefined) return 'binary';
  return base ? 'content' : 'add/add';
}

/**
 * The hunks that are still marked, with each byte as one character. Undefined if the file is binary, missing or
 * unparsable.
 */
export function hunksIn(worktree: Worktree, path: string): Hunk[] | undefined {
  const text = readMergedText(worktree, path);
  return text === undefined ? undefined : parseHunks(text);
}

export async function takeHunks(
  worktree: Worktree,
  path: string,
  hunks: Hunk[],
  choice: HunkChoice,
): Promise<void> {
  const settled = settleHunks(readMergedText(worktree, path) ?? '', hunks, choice);
  writeFileSync(join(worktree.path, path), settled, 'latin1');
  if (parseHunks(settled)?.length === 0) await markResolved(worktree, path);
}

/** Resolves `path` to one side's whole version. An undefined version deletes the file. */
export async function takeVersion(
  { git }: Worktree,
  path: string,
  version: string | undefined,
): Promise<void> {
  if (version === undefined) {
    await git.run(['--literal-pathspecs', 'rm', '--quiet', '--force', '--ignore-unmatch', '--', path]);
    return;
  }
  await git.run(['update-index', '-z', '--index-info'], { input: `${version}\t${path}\0` });
  await git.run(['checkout-index', '--force', '--', path]);
}

export async function markResolved({ git }: Worktree, path: string): Promise<void> {
  await git.run(['--literal-pathspecs', 'add', '--all', '--force', '--', path]);
}

/** `path:line` for each conflicted file in which the resolution left a conflict marker. */
export async function findLeftoverMarkers(
  git: Git,
  commits: { resolved: string; ours: string; theirs: string },
): Promise<string[]> {
  const { conflicts } = await mergeTrees(git, commits.ours, commits.theirs);
  const found: string[] = [];
  for (const path of conflicts) {
    const read = async (commit: string): Promise<string> =>
      Buffer.from((await readBlob(git, commit, path))?.bytes ?? []).toString('latin1');
    const [resolved = '', ours = '', theirs = ''] = await Promise.all(
      [commits.resolved, commits.ours, commits.theirs].map(read),
    );
    const line = leftoverMarker(resolved, ours, theirs);
    if (line !== undefined) found.push(`${path}:${line}`);
  }
  return found;
}

/** Latin-1 maps bytes to characters one to one, so whatever the file's encoding, it is written back as it was. */
export function readMergedText(worktree: Worktree, path: string): string | undefined {
  const file = join(worktree.path, path);
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  const text = readFileSync(file, 'latin1');
  return text.slice(0, 8000).includes('\0') ? undefined : text;
}
