import type { Repository } from './repository.js';

export interface RefListing {
  /** The text of a `packed-refs` file. */
  packed: string;
  symbolic: [name: string, target: string][];
}

const lastRefs = new WeakMap<Repository, { commit: string; refs: Promise<RefListing> }>();

/** The refs that a clone would have. Workers that start from one commit share one listing. */
export function refsFor(repository: Repository, commit: string): Promise<RefListing> {
  const last = lastRefs.get(repository);
  return last?.commit === commit ? last.refs : rereadRefs(repository, commit);
}

/** Refreshes the cached listing. Call when the branches have just moved to `commit`. */
export function rereadRefs(repository: Repository, commit: string): Promise<RefListing> {
  const refs = readRefs(repository);
  lastRefs.set(repository, { commit, refs });
  return refs;
}

async function readRefs({ git }: Repository): Promise<RefListing> {
  const format = '--format=%(objectname) %(refname) %(symref)';
  const listing = await git.run(['for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes']);
  const refs: RefListing = { packed: '', symbolic: [] };
  for (const [, id, name = '', target] of listing.matchAll(/^(\w+) (\S+) (\S*)$/gm)) {
    if (!target) refs.packed += `${id} ${name}\n`;
    else if (name.startsWith('refs/remotes/')) refs.symbolic.push([name, target]);
  }
  return refs;
}
