// Git fast-forwards in three steps: the files, the index, and the branch. This mends a checkout that is between two.

import { lstatSync, readFileSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { syncAllToDisk } from '../base/durable.js';
import type { Git } from './git.js';
import { emptyTree } from './preflight.js';

/** A write that is cut short ends at a multiple of this. */
const BLOCK_BYTES = 512;
const SUBMODULE = '160000';
const LINK = '120000';

/** Index entries, each as `mode id`. Undefined where there is no file. */
interface Change {
  path: string;
  before: string | undefined;
  incoming: string | undefined;
  staged: string | undefined;
}

/**
 * Makes every file that a fast-forward from `from` to `to` had reached match `head`, which is one of the two, in
 * the index and in the folder. A file that holds anything else is the user's, and stays. Returns the mended paths.
 */
export async function mendCheckout(
  git: Git,
  from: string | null,
  to: string,
  head: string | null,
): Promise<string[]> {
  const wanted = (change: Change): string | undefined => (head === to ? change.incoming : change.before);
  const mended: Change[] = [];
  const changes = await changesBetween(git, from, to);
  for (const change of changes) {
    const state = await stateOf(git, change);
    const isFileRight =
      head === to ? state === 'incoming' : !change.before && isAbsent(join(git.cwd, change.path));
    // The branch may reach the disk before the files do. The version that they replace is in git, so none is lost.
    const isOurs = state !== 'other' || (head === to && (await holdsEntry(git, change.path, change.before)));
    if (isOurs && !(isFileRight && change.staged === wanted(change))) mended.push(change);
  }
  for (const { path } of mended) if (!isAbsent(join(git.cwd, path))) rmSync(join(git.cwd, path));
  await setEntries(git, mended, wanted, to);
  for (const change of mended) if (!wanted(change)) removeEmptyFolders(git.cwd, dirname(change.path));
  const files = mended.filter(wanted).map(({ path }) => path);
  // Without --force, so that a folder of the user's in a file's place stays.
  await git.tryRun(['checkout-index', '--index', '-z', '--stdin'], {
    input: files.map((path) => `${path}\0`),
  });
  await syncAllToDisk(changes.map(({ path }) => join(git.cwd, path)));
  return mended.map(({ path }) => path);
}

/** Files that hold just what `to` brings, and are not staged. Git takes them to be in the way until they are. */
export async function filesAlreadyThere(
  git: Git,
  from: string | null,
  to: string,
  among: string[],
): Promise<{ path: string; before: string | undefined; incoming: string }[]> {
  const found = [];
  for (const change of await changesBetween(git, from, to)) {
    const { path, before, incoming, staged } = change;
    if (incoming && staged === before && among.includes(path) && (await stateOf(git, change)) === 'incoming')
      found.push({ path, before, incoming });
  }
  return found;
}

/** The index entry that removes a file. */
export function noEntry(anyId: string): string {
  return `0 ${'0'.repeat(anyId.length)}`;
}

/** Leaves out submodules, paths outside a sparse checkout, and paths where the user has staged something else. */
async function changesBetween(git: Git, from: string | null, to: string): Promise<Change[]> {
  const raw = await git.run(['diff-tree', '-r', '-z', '--no-renames', from ?? (await emptyTree(git)), to]);
  const listing = await git.run(['ls-files', '--stage', '-t', '-z']);
  const index = new Map(
    [...listing.matchAll(/(\S) (\d+ \w+) \d\t([^\0]+)/g)].map(([, tag, entry, path]) => [
      path,
      tag === 'H' ? entry : tag,
    ]),
  );
  const entry = (mode = '', id = ''): string | undefined => (/^0+$/.test(mode) ? undefined : `${mode} ${id}`);
  return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)/g)]
    .filter(([, oldMode, newMode]) => oldMode !== SUBMODULE && newMode !== SUBMODULE)
    .map(([, oldMode, newMode, oldId, newId, path = '']) => ({
      path,
      before: entry(oldMode, oldId),
      incoming: entry(newMode, newId),
      staged: index.get(path),
    }))
    .filter(({ before, incoming, staged }) => staged === before || staged === incoming);
}

/** What the folder holds at the path: the incoming version, nothing or a part of that, or something else. */
async function stateOf(git: Git, { path, incoming }: Change): Promise<'incoming' | 'part' | 'other'> {
  const file = join(git.cwd, path);
  if (isAbsent(file)) return incoming ? 'part' : 'incoming';
  const { bytes, whole } = (await readBoth(git, path, incoming)) ?? {};
  if (!bytes || !whole) return 'other';
  if (bytes.equals(whole)) return 'incoming';
  const written = bytes.findLastIndex((byte) => byte !== 0) + 1;
  const isCut = written < bytes.length || written % BLOCK_BYTES === 0;
  return isCut && bytes.subarray(0, written).equals(whole.subarray(0, written)) ? 'part' : 'other';
}

async function holdsEntry(git: Git, path: string, entry: string | undefined): Promise<boolean> {
  const both = await readBoth(git, path, entry);
  return both?.bytes.equals(both.whole) === true;
}

/** What the file holds, and what a checkout of `entry` would write. Undefined if they are of different kinds. */
async function readBoth(
  git: Git,
  path: string,
  entry: string | undefined,
): Promise<{ bytes: Buffer; whole: Buffer } | undefined> {
  const file = join(git.cwd, path);
  const [mode, id = ''] = entry?.split(' ') ?? [];
  if (!entry || lstatSync(file).isSymbolicLink() !== (mode === LINK)) return undefined;
  const read = mode === LINK ? ['blob'] : ['--filters', `--path=${path}`];
  const { stdout: whole } = await git.tryRun(['cat-file', ...read, id]);
  return { bytes: mode === LINK ? readlinkSync(file, 'buffer') : readFileSync(file), whole };
}

/** A folder at the path counts as no file: the fast-forward may have made it for the files below. */
function isAbsent(file: string): boolean {
  try {
    return lstatSync(file).isDirectory();
  } catch {
    return true;
  }
}

function removeEmptyFolders(top: string, innermost: string): void {
  try {
    for (let folder = innermost; folder !== '.'; folder = dirname(folder)) rmdirSync(join(top, folder));
  } catch {
    // It holds something, or was never made.
  }
}

async function setEntries(
  git: Git,
  changes: Change[],
  entryOf: (change: Change) => string | undefined,
  anyId: string,
): Promise<void> {
  const input = changes.map((change) => `${entryOf(change) ?? noEntry(anyId)}\t${change.path}\0`);
  if (input.length > 0) await git.run(['update-index', '-z', '--index-info'], { input });
}
