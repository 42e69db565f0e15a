// Finds what a power cut leaves in a git folder. It reads the files itself, since git gives up on most of it.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { looksCutShort } from '../base/durable.js';
import type { Git } from './git.js';
import { type Repository, readText } from './repository.js';

export const FLEET_REF_FOLDERS = ['refs/heads/supervise', 'refs/tags/supervise', 'refs/supervise'];

const REF_TEXT = /^([0-9a-f]{40}|[0-9a-f]{64}|ref: refs\/[^\0]+)$/;
/** Git's exit code for an object that it cannot read. */
const FATAL = 128;

/** The files of the fleet's refs and of their locks, by name. */
export function looseFleetRefs({ commonDir }: Repository): string[] {
  const filesIn = (folder: string): string[] =>
    entriesOf(folder).flatMap((name) => {
      const path = join(folder, name);
      return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? filesIn(path) : [path];
    });
  return FLEET_REF_FOLDERS.flatMap((name) => filesIn(join(commonDir, name))).map((path) =>
    relative(commonDir, path),
  );
}

export function isUnreadableRef(path: string): boolean {
  const text = readText(path);
  return text !== undefined && !REF_TEXT.test(text);
}

/** Loose objects that have lost their data. Git never writes one of these again, since it seems to be there. */
export function cutObjects({ commonDir }: Repository, writtenSinceMs: number): string[] {
  const objects = join(commonDir, 'objects');
  const isNew = (path: string): boolean =>
    (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -1) >= writtenSinceMs;
  return entriesOf(objects)
    .filter((name) => /^[0-9a-f]{2}$/.test(name) && isNew(join(objects, name)))
    .flatMap((folder) => entriesOf(join(objects, folder)).map((name) => join(objects, folder, name)))
    .filter((path) => /\/[0-9a-f]{38,}$/.test(path) && isNew(path) && looksCutShort(path));
}

/** Whether the repository has the object and all that it needs, given that it has all of `sound`. */
export async function isWhole(git: Git, object: string, sound: string | undefined): Promise<boolean> {
  const range = sound === undefined ? ['--max-count=1', object] : [object, '--not', sound];
  return (
    (await git.tryRun(['rev-list', '--objects', '--quiet', '--missing=allow-promisor', ...range, '--']))
      .exitCode !== FATAL
  );
}

/** The commits in a ref's log, newest first. */
export function loggedCommits({ commonDir }: Repository, ref: string): string[] {
  const log = readText(join(commonDir, 'logs', ref)) ?? '';
  return [...log.matchAll(/[0-9a-f]{40,} ([0-9a-f]{40,}) /g)].map(([, commit = '']) => commit).reverse();
}

export function entriesOf(folder: string): string[] {
  return existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
}
