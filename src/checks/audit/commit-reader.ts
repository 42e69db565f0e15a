import { posix } from 'node:path';
import { type GitReadOptions, readGit } from './read-git.js';

export interface CommitReader {
  /** The text of a file, or undefined if there is none. */
  read(path: string): Promise<string | undefined>;
  /** The names of the files in a folder. */
  list(folder: string): Promise<string[]>;
}

const MAX_CACHED_BLOBS = 200;
const MAX_CACHED_CHARACTERS = 100_000;

/** A gate's scripts and settings seldom change, so a thread keeps their text from one audit to the next. */
const textByBlob = new Map<string, string>();

/** Launches git once for each folder that is looked in, and once for each file that this thread has not seen. */
export function commitReader(options: GitReadOptions, commit: string): CommitReader {
  const folders = new Map<string, Promise<Map<string, string>>>();
  const blobsIn = (folder: string): Promise<Map<string, string>> => {
    const blobs = folders.get(folder) ?? listBlobs(options, commit, folder);
    folders.set(folder, blobs);
    return blobs;
  };
  return {
    list: async (folder) => [...(await blobsIn(folder)).keys()],
    async read(path) {
      const blob = (await blobsIn(posix.dirname(path))).get(posix.basename(path));
      return blob === undefined ? undefined : readBlob(options, blob);
    },
  };
}

async function listBlobs(
  options: GitReadOptions,
  commit: string,
  folder: string,
): Promise<Map<string, string>> {
  if (/^(\.\.(\/|$)|\/)|\0/.test(folder)) return new Map();
  const args = ['--literal-pathspecs', 'ls-tree', '-z', '--full-tree', commit, '--', `${folder}/`];
  const { output } = await readGit(options, args);
  const entries = output.toString().matchAll(/(?:^|\0)\d+ blob (\w+)\t([^\0]*)/g);
  return new Map([...entries].map(([, blob = '', path = '']) => [posix.basename(path), blob]));
}

async function readBlob(options: GitReadOptions, blob: string): Promise<string> {
  const text = textByBlob.get(blob) ?? (await readGit(options, ['cat-file', 'blob', blob])).output.toString();
  if (textByBlob.size >= MAX_CACHED_BLOBS) textByBlob.clear();
  if (text.length <= MAX_CACHED_CHARACTERS) textByBlob.set(blob, text);
  return text;
}
