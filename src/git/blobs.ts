import { type Git, GitError } from './git.js';

export interface Blob {
  id: string;
  mode: string;
  bytes: Uint8Array;
}

/** The regular file at `path` in a commit or tree. A link or a folder there counts as none. */
export async function readBlob(git: Git, treeish: string, path: string): Promise<Blob | undefined> {
  const listing = await git.run(['--literal-pathspecs', 'ls-tree', '-z', treeish, '--', path]);
  const [mode, , id] = listing.split(/\s/);
  return mode?.startsWith('100') && id ? { id, mode, bytes: await readObject(git, id) } : undefined;
}

export async function readObject(git: Git, id: string): Promise<Uint8Array> {
  const result = await git.tryRun(['cat-file', 'blob', id]);
  if (result.exitCode !== 0) throw new GitError(`read ${id}`, result.stderr);
  return result.stdout;
}

export function writeObject(git: Git, bytes: Uint8Array): Promise<string> {
  return git.run(['hash-object', '-w', '--stdin'], { input: bytes });
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && Buffer.compare(a, b) === 0);
}
