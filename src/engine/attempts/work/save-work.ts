import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isUnder } from '../../../base/path-globs.js';
import { listOf, oneLine } from '../../../base/text.js';
import type { AssignedAttempt } from '../../../core/attempts/assignment.js';
import type { Failure } from '../../../core/attempts/outcome.js';
import { MAX_LISTED_FILES } from '../../../core/attempts/outcome.js';
import { GitError } from '../../../git/git.js';
import { snapshot } from '../../../git/snapshot.js';
import type { Worktree } from '../../../git/worktree.js';
import type { AttemptContext } from '../../context.js';
import { isDiskFull } from '../../storage/disk.js';
import { isEditedCopy } from '../../worktrees/copies.js';
import { locateWorktree } from '../../worktrees/lease.js';
import { pacer } from '../../worktrees/pace.js';
import type { Provisioner } from '../../worktrees/provisioner.js';
import { SetupRecord } from '../../worktrees/setup-record.js';
import { Keep } from '../../worktrees/untracked.js';
import { allowedRules } from '../audit.js';
import { findingsOnWork } from './findings.js';
import { isInstalled } from './installed.js';
import { describeWork } from './wording.js';

/** Puts all that an attempt left on a ref. Where that cannot be done, it keeps the worktree and says so. */
export async function saveWork(
  context: AttemptContext,
  provisioner: Provisioner,
  job: AssignedAttempt,
  worktree: Worktree,
): Promise<Failure | undefined> {
  const keep = (reason: string, evidence?: string): Failure => {
    context.recorder.warn(
      `${job.attempt.item}: ${reason}. Its worktree is kept as ${provisioner.retire(worktree)}`,
    );
    return { reason, evidence };
  };
  if (!worktree.isPresent()) return { reason: 'its worktree was deleted' };
  try {
    await worktree.unlockFolders(job.attempt.base);
    const files = await commitWork(context, job, worktree);
    const submodules = await worktree.submodulesWithLocalWork(files);
    if (submodules.length === 0) worktree.marks.noteSaved();
    return submodules.length > 0
      ? keep(`changes inside the submodule ${listOf(submodules)} cannot land`)
      : undefined;
  } catch (error) {
    if (!(error instanceof GitError) || isDiskFull(error)) throw error;
    return keep('git could not commit what the agent left', error.stderr);
  }
}

async function commitWork(
  context: AttemptContext,
  job: AssignedAttempt,
  worktree: Worktree,
): Promise<string[]> {
  const { attempt, assignment } = job;
  const { recorder, copies, settings, repository, paths } = context;
  const allowed = allowedRules(context, assignment);
  const record = SetupRecord.read(worktree);
  const keep = new Keep(settings.keep);
  // A loop's copies are its agent's notes.
  const edited = assignment.hasOwnNotes
    ? []
    : await editedCopies(context, worktree, record, attempt.startedAt);
  // Any other copy may hold keys, and so enters no commit.
  const editedSpecs = new Set(edited.filter((path) => isUnder(path, settings.specs)));

  const { isSuspect } = worktree.marks;
  // A power cut may have taken the record that tells the set-up's changes from the agent's.
  const mayBeSetUps = (path: string): boolean =>
    isSuspect && settings.setup !== undefined && (record?.facts.edits.includes(path) ?? true);

  const isDependency = (path: string): boolean =>
    !allowed.includes('dependency-folder') && isInstalled(path, record, assignment.item);

  const saved = await snapshot(worktree, {
    base: attempt.base,
    ref: assignment.ref,
    message: `Attempt ${attempt.number} of ${oneLine(attempt.item)}\n`,
    // A file that the commit tracks is no copy, even if it was one when the run began.
    isForeign: (path, isNew) =>
      record?.isAsSetUp(path) === true || (isNew && copies.has(path) && !editedSpecs.has(path)),
    isGuarded: (path, isNew) =>
      mayBeSetUps(path) ||
      (isNew && (editedSpecs.has(path) || isDependency(path))) ||
      assignment.guarded.some((guard) => isUnder(path, guard)),
    guardsCutFiles: isSuspect,
    landsOutsideLinks: allowed.includes('outside-link'),
    landsClones: allowed.includes('nested-repository'),
  });
  const findings = await findingsOnWork({
    ...job,
    worktree,
    saved,
    editedCopies: edited.filter((path) => !editedSpecs.has(path) && !saved.existing.includes(path)),
    isBuiltElsewhere: (path) =>
      [repository.root, locateWorktree(paths, { kind: 'gate', number: 1 }).path].some((top) =>
        existsSync(join(top, path)),
      ),
    isAccountedFor: (path) =>
      copies.has(path) || keep.matches(path) || record?.outputs.has(path) === true || isDependency(path),
  });
  const { summary, wording } =
    assignment.finished ?? describeWork(attempt.claim, context.redactor.data(saved));
  const reported = (assignment.finished?.findings ?? findings).filter(({ rule }) => !allowed.includes(rule));
  recorder.record({
    type: 'work-saved',
    attempt: attempt.id,
    work: saved.work && { ...saved.work, files: saved.files.slice(0, MAX_LISTED_FILES) },
    summary,
    wording,
    findings: reported.length > 0 ? reported : undefined,
    isPartial: isSuspect || undefined,
  });
  if (saved.guarded.length > 0)
    recorder.inform(`${attempt.item}: its changes to ${listOf(saved.guarded)} are left out`);
  if (saved.keptRefs.length > 0)
    recorder.inform(
      `${attempt.item}: what it left in a stash or in other commits is kept as ${listOf(saved.keptRefs)}`,
    );
  return saved.files;
}

async function editedCopies(
  { copies, repository }: AttemptContext,
  worktree: Worktree,
  record: SetupRecord | undefined,
  sinceMs: number,
): Promise<string[]> {
  const pace = pacer();
  const edited: string[] = [];
  for (const path of copies) {
    await pace();
    // Tools write in a folder of dependencies as a matter of course.
    if (/(^|\/)(node_modules|site-packages|__pycache__)\//.test(path) || record?.isAsSetUp(path)) continue;
    if (isEditedCopy(repository.root, worktree.path, path, sinceMs)) edited.push(path);
  }
  return edited;
}
