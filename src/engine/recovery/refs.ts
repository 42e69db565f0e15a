import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeDurably } from '../../base/durable.js';
import { UserError } from '../../base/user-error.js';
import type { State } from '../../core/state.js';
import {
  FLEET_REF_FOLDERS,
  isUnreadableRef,
  isWhole,
  loggedCommits,
  looseFleetRefs,
} from '../../git/damage.js';
import { GREEN_REF } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { readText } from '../../git/repository.js';

/** The fleet's refs, and the target, whose files have lost their contents. With no journal, the target is `HEAD`'s branch. */
export function unreadableRefs(repository: Repository, target: string | undefined): string[] {
  const own = looseFleetRefs(repository).filter((name) => !name.endsWith('.lock'));
  const branch =
    target ?? /^ref: refs\/heads\/(.+)/.exec(readText(join(repository.gitDir, 'HEAD')) ?? '')?.[1];
  const names = branch === undefined ? own : [`refs/heads/${branch}`, ...own];
  return names.filter((name) => isUnreadableRef(join(repository.commonDir, name)));
}

/** Gives each ref the newest commit that its log or the journal knows, or else removes it. Returns what it did. */
export async function restoreRefs(
  repository: Repository,
  refs: string[],
  state: State | undefined,
): Promise<string[]> {
  const notes: string[] = [];
  for (const ref of refs) {
    const commit = await lastKnownCommit(repository, ref, state);
    const path = join(repository.commonDir, ref);
    const isUsers = ref.startsWith('refs/heads/') && ref !== GREEN_REF;
    if (commit === undefined && isUsers && state?.target.commit !== null) {
      throw new UserError(
        `${path} has lost its contents, and none of the branch's commits is left`,
        'Delete that file, and fetch the branch again.',
      );
    }
    // Git refuses to update or delete a ref that it cannot read.
    if (commit === undefined) rmSync(path);
    else await writeDurably(path, `${commit}\n`, '.lock');
    notes.push(
      `${ref} had lost its contents, and ${commit ? `is put back at ${commit.slice(0, 7)}` : 'is removed'}`,
    );
  }
  return notes;
}

/** Such a ref makes `git gc` and `git fetch` fail. `sound` is a commit that is whole. Returns what it did. */
export async function dropRefsToLostObjects({ git }: Repository, sound: string): Promise<string[]> {
  const listing = await git.run(['for-each-ref', '--format=%(objectname) %(refname)', ...FLEET_REF_FOLDERS]);
  const notes: string[] = [];
  for (const [, object = '', ref = ''] of listing.matchAll(/^(\w+) (\S+)$/gm)) {
    if (await isWhole(git, object, sound)) continue;
    await git.run(['update-ref', '--no-deref', '-d', ref]);
    notes.push(`${ref} is removed, since part of ${object} is lost`);
  }
  return notes;
}

async function lastKnownCommit(
  repository: Repository,
  ref: string,
  state: State | undefined,
): Promise<string | undefined> {
  const { git } = repository;
  const firstWhole = async (commits: string[]): Promise<string | undefined> => {
    for (const commit of commits) if (await isWhole(git, commit, undefined)) return commit;
    return undefined;
  };
  const logged = await firstWhole(loggedCommits(repository, ref));
  const journalled = await firstWhole(state ? journalledCommits(state, ref) : []);
  // Git does not sync a ref's log, so the journal may know of a later commit.
  return logged && journalled && (await git.isAncestor(logged, journalled))
    ? journalled
    : (logged ?? journalled);
}

function journalledCommits({ target, line, attempts }: State, ref: string): string[] {
  if (ref === `refs/heads/${target.name}`) return target.commit ? [target.commit] : [];
  if (ref === GREEN_REF || ref.endsWith(`/${line.tag}`)) return [line.commit];
  return [...attempts.byId.values()].flatMap(({ work }) => (work?.ref === ref ? work.commit : []));
}
