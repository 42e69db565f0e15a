import { readBlob } from './blobs.js';
import type { Git } from './git.js';
import { readLog, trailerFormat } from './parsed-reads.js';
import { ITEM_TRAILER } from './refs.js';

export interface Author {
  commit: string;
  /** Absent for a user's commit. */
  item?: string;
  subject: string;
}

/** The commits on `ours`, and not on `theirs`, that changed these paths. Newest first. */
export async function authorsOf(git: Git, ours: string, theirs: string, paths: string[]): Promise<Author[]> {
  const log = await readLog(
    git,
    { commit: '%H', item: trailerFormat(ITEM_TRAILER), subject: '%s' },
    ['--no-merges', '--max-count=50', `${theirs}..${ours}`],
    paths.slice(0, 200),
  );
  return log.map(({ commit, item, subject }) => ({ commit, item: item || undefined, subject }));
}

/** Those of `authors` who wrote this passage of the file, or all of them where blame cannot tell. */
export async function authorsOfPassage(
  git: Git,
  at: { commit: string; path: string },
  passage: Buffer,
  authors: Author[],
): Promise<Author[]> {
  if (authors.length < 2 || passage.length === 0) return authors;
  const file = Buffer.from((await readBlob(git, at.commit, at.path))?.bytes ?? []);
  const offset = file.indexOf(passage);
  if (offset === -1) return authors;
  const lines = (bytes: Buffer): number => bytes.toString('latin1').split('\n').length;
  const range = `${lines(file.subarray(0, offset))},+${Math.max(1, lines(passage) - 1)}`;
  const blame = await git.tryRun(['blame', '--porcelain', '-L', range, at.commit, '--', at.path]);
  const blamed = authors.filter(({ commit }) => blame.stdout.includes(`${commit} `));
  return blamed.length > 0 ? blamed : authors;
}
