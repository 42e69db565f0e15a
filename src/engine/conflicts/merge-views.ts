// What the conflict view shows of a merge beside its hunks.

import { plural } from '../../base/text.js';
import type { Side } from '../../core/conflicts/hunks.js';
import type { FileSide } from '../../core/conflicts/session.js';
import type { Author } from '../../git/authors.js';
import { authorsOf, authorsOfPassage } from '../../git/authors.js';
import { readObject } from '../../git/blobs.js';
import { fingerprint } from '../../git/snapshot.js';
import { type ManualMerge, pathOn, pathsOf } from './manual-merge.js';

const MAX_BYTES = 1024 * 1024;
const DIFF = `git -c core.quotePath=false --literal-pathspecs diff --no-color --no-ext-diff --no-textconv "$@" | head -c ${MAX_BYTES}`;

export async function describeOurAuthors(
  manual: ManualMerge,
  path: string,
  hunk: number | undefined,
): Promise<Author[]> {
  const { worktree, merge } = manual;
  const decision = manual.decisionOf(path);
  const authors = await authorsOf(worktree.git, merge.ours, merge.request.theirs, pathsOf(decision));
  const passage =
    hunk === undefined || decision.files.length > 1
      ? undefined
      : manual.markedFile(decision)?.hunks[hunk]?.ours;
  return passage === undefined
    ? authors
    : authorsOfPassage(worktree.git, { commit: merge.ours, path }, Buffer.from(passage, 'latin1'), authors);
}

export async function describeSides(manual: ManualMerge, path: string): Promise<Record<Side, FileSide>> {
  return {
    ours: await describeSide(manual, path, 'ours'),
    theirs: await describeSide(manual, path, 'theirs'),
  };
}

/** The files as they are now, against the green line. */
export async function previewMerge(manual: ManualMerge, path?: string): Promise<string> {
  const { worktree, merge } = manual;
  const paths = path === undefined ? [] : pathsOf(manual.decisionOf(path));
  const stat = path === undefined ? ['--stat=70', '--patch'] : [];
  return worktree.git.script('show the result', DIFF, [
    '--find-renames',
    ...stat,
    merge.ours,
    await fingerprint(worktree),
    '--',
    ...paths,
  ]);
}

async function describeSide(manual: ManualMerge, path: string, side: Side): Promise<FileSide> {
  const { git } = manual.worktree;
  const decision = manual.decisionOf(path);
  const [old, now] = [pathOn('base', decision), pathOn(side, decision)];
  const [before, after] = [old?.base, now?.[side]].map((version) => version?.split(' ') ?? []);
  const [mode, id] = after ?? [];
  if (!now || id === undefined)
    return { did: old ? 'deleted it' : 'has no file here', content: '', isDiff: false };
  const did = old
    ? old.path === now.path
      ? 'changed it'
      : `renamed it to ${now.path}`
    : `added ${now.path}`;
  if (mode === '160000') return { did, content: `The submodule, at ${id}`, isDiff: false };
  const bytes = Buffer.from(await readObject(git, id));
  if (bytes.subarray(0, 8000).includes(0))
    return { did, content: `A binary file of ${plural(bytes.length, 'byte')}`, isDiff: false };
  const oldId = before?.[1];
  if (oldId === undefined || oldId === id || old?.path !== now.path)
    return { did, content: bytes.subarray(0, MAX_BYTES).toString(), isDiff: false };
  const diff = await git.script('show the change', DIFF, [oldId, id]);
  return { did, content: diff.slice(diff.indexOf('\n@@') + 1), isDiff: true };
}
