import { listOf } from '../../../base/text.js';
import type { AssignedAttempt } from '../../../core/attempts/assignment.js';
import type { Finding } from '../../../core/attempts/findings.js';
import { addedLines } from '../../../git/bounded-diff.js';
import { keepIgnored, type Snapshot } from '../../../git/snapshot.js';
import type { Worktree } from '../../../git/worktree.js';
import { findIgnoredSource, type Origins } from './ignored-source.js';
import { areOnlyNotes, isNotes } from './notes.js';
import { findDroppedWork, findUndoneWork } from './undone-work.js';

const MAX_FINDINGS_PER_RULE = 10;

export interface SavedWork extends AssignedAttempt, Origins {
  worktree: Worktree;
  saved: Snapshot;
  /** The copied files that the agent changed. */
  editedCopies: string[];
}

/** The ways in which the saved commit may be more or less than the agent's change. Ignored source is put on a ref. */
export async function findingsOnWork(work: SavedWork): Promise<Finding[]> {
  const groups = [
    await ignoredSource(work),
    editedCopies(work),
    leftOutLinks(work),
    nested(work),
    await undone(work),
    onlyNotes(work),
  ];
  return groups.flatMap((findings) =>
    findings.toSorted((a, b) => Number(b.isCertain) - Number(a.isCertain)).slice(0, MAX_FINDINGS_PER_RULE),
  );
}

async function ignoredSource(work: SavedWork): Promise<Finding[]> {
  const { worktree, saved, attempt, assignment, isAccountedFor, isBuiltElsewhere } = work;
  const found = await findIgnoredSource(
    worktree,
    saved.ignored,
    {
      isAccountedFor: (path) => isNotes(path) || isAccountedFor(path),
      isBuiltElsewhere,
    },
    async () => (saved.work ? addedLines(worktree.git, attempt.base, saved.work.commit) : ''),
  );
  if (found.length === 0) return [];
  const ref = `${assignment.ref}-ignored`;
  const paths = found.map(({ path }) => path);
  await keepIgnored(worktree, paths, { parent: saved.work?.commit ?? attempt.base, ref });
  const commit = (await worktree.git.run(['rev-parse', '--short=12', ref])).trim();
  return [...new Set(found.map(({ rule }) => rule))].map((rule) => {
    const [first, ...others] = found.filter((file) => file.rule === rule).map(({ path }) => path);
    const more = others.length > 0 ? `, like ${listOf(others)},` : '';
    return {
      rule: 'ignored-source',
      path: first ?? '.',
      isCertain: false,
      message: `this file${more} is left out, because git ignores it (${rule}). If it is source, change that rule or use \`git add -f\`. It is kept in ${commit}, on ${ref}`,
    };
  });
}

function editedCopies({ editedCopies: [path, ...others] }: SavedWork): Finding[] {
  const more = others.length > 0 ? `, and to ${listOf(others)},` : '';
  const message = `the change to this file${more} is left out, because files from \`copy\` never land`;
  return path === undefined ? [] : [{ rule: 'ignored-source', path, isCertain: false, message }];
}

function leftOutLinks({ saved }: SavedWork): Finding[] {
  return saved.outsideLinks.map((path) => ({
    rule: 'outside-link',
    path,
    isCertain: false,
    message: 'this link is left out, because it leads out of the repository, to what a fresh clone lacks',
  }));
}

function nested({ saved }: SavedWork): Finding[] {
  return saved.nested.map(({ path, movedTo }) => ({
    rule: 'nested-repository',
    path,
    isCertain: false,
    message: movedTo
      ? `this clone of another repository is left out, and was moved to ${movedTo}`
      : 'this folder was a repository of its own, and its files are taken as the work',
  }));
}

async function undone({ worktree, saved, attempt, assignment }: SavedWork): Promise<Finding[]> {
  if (saved.conflicts.length > 0) {
    return saved.conflicts.map((path) => ({
      rule: 'undone-work',
      path,
      isCertain: true,
      message:
        'HEAD was moved back to an older commit, and the change made there conflicts with what has landed since',
    }));
  }
  const { runBase, conflicted, briefing } = assignment;
  if (!saved.work || runBase === undefined) return [];
  const { git } = worktree.repository;
  const work = { base: attempt.base, commit: saved.work.commit, existing: saved.existing };
  const earlier = briefing.history.flatMap(({ commit }) => commit ?? []);
  return [
    ...(await findUndoneWork(git, work, { item: assignment.item.id, runBase, earlier })),
    ...(conflicted === undefined ? [] : await findDroppedWork(git, work, conflicted)),
  ];
}

function onlyNotes({ saved, attempt, assignment }: SavedWork): Finding[] {
  const isDeclared = attempt.claim?.answer.outcome !== undefined;
  if (
    attempt.kind !== 'work' ||
    isDeclared ||
    assignment.hasOwnNotes ||
    !areOnlyNotes(saved.files, assignment.item)
  )
    return [];
  const message = 'only notes were changed, and the agent did not declare the item "done"';
  return [{ rule: 'notes-only', path: saved.files[0] ?? '.', isCertain: true, message }];
}
