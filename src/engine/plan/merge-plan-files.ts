import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import { parseHunks, settleHunks } from '../../core/conflicts/hunks.js';
import { readBlob } from '../../git/blobs.js';
import type { Git } from '../../git/git.js';
import { mergeTrees } from '../../git/merge.js';
import type { Draft } from '../../git/write-commits.js';
import { editPlan } from '../../plan/edit.js';
import { readPlan } from '../../plan/read.js';
import type { PlanFiles } from './plan-files.js';

type Versions = [ours: Uint8Array, base: Uint8Array, theirs: Uint8Array];

export interface PlanFilesMerge extends Pick<Draft, 'tree' | 'files'> {
  conflicts: string[];
}

/**
 * Merges two commits that may both hold people's edits to the plan and the signs, so neither side can simply win.
 * Ticks never conflict, and nor do additions at the same place.
 */
export async function mergeWithPlanFiles(
  git: Git,
  planFiles: PlanFiles,
  ours: string,
  theirs: string,
): Promise<PlanFilesMerge> {
  const { tree, conflicts } = await mergeTrees(git, ours, theirs);
  const files: Draft['files'] = new Map();
  for (const path of conflicts.filter(
    (file) => file === planFiles.planPath || file === planFiles.signsPath,
  )) {
    const base = await git.runOrUndefined(['merge-base', ours, theirs]);
    const [our, old, their] = await Promise.all(
      [ours, base, theirs].map((commit) => (commit ? readBlob(git, commit, path) : undefined)),
    );
    if (!our || !their) continue;
    const versions: Versions = [our.bytes, old?.bytes ?? new Uint8Array(), their.bytes];
    const bytes =
      path === planFiles.planPath
        ? await mergePlans(git, versions, planFiles.source.name)
        : await mergeText(git, versions);
    if (bytes) files.set(path, { mode: our.mode, bytes });
  }
  return { tree, files, conflicts: conflicts.filter((path) => !files.has(path)) };
}

/** Each side's new ticks are put on all three versions first, which leaves only the edits to merge. */
async function mergePlans(
  git: Git,
  [ours, base, theirs]: Versions,
  path: string,
): Promise<Uint8Array | undefined> {
  try {
    const doneBefore = new Set(readPlan(base, path).items.flatMap(({ id, done }) => (done ? id : [])));
    const tick = [ours, theirs]
      .flatMap((side) => readPlan(side, path).items)
      .filter(({ id, done }) => done && !doneBefore.has(id));
    const ticked = (bytes: Uint8Array): Uint8Array => editPlan(bytes, path, { tick });
    const merged = await mergeText(git, [ticked(ours), ticked(base), ticked(theirs)]);
    // Additions that are each sound may not read together, as with one id used twice.
    if (merged) readPlan(merged, path);
    return merged;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

async function mergeText(git: Git, versions: Versions): Promise<Uint8Array | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'supervise-merge-'));
  try {
    const paths = versions.map((bytes, index) => {
      writeFileSync(join(folder, String(index)), bytes);
      return join(folder, String(index));
    });
    const { exitCode, stdout } = await git.tryRun(['merge-file', '--stdout', '--diff3', ...paths]);
    if (exitCode === 0) return stdout;
    const text = stdout.toString('latin1');
    const hunks = parseHunks(text) ?? [];
    const areAdditions = hunks.length > 0 && hunks.every(({ base }) => base === '');
    return areAdditions ? Buffer.from(settleHunks(text, hunks, 'both'), 'latin1') : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
