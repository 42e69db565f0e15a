import type { Git } from './git.js';

const FILE = 'parcel.json';

/** Made at a fixed time by nobody, so that equal contents give the same commit. */
const IMPERSONAL = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'supervise'],
    [`GIT_${who}_EMAIL`, 'supervise@localhost'],
    [`GIT_${who}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

const WRITE = `
ref=$1
shift
blob=$(git hash-object -w --no-filters --stdin)
tree=$(printf '100644 blob %s\\t${FILE}\\n' "$blob" | git mktree)
commit=$(git commit-tree --no-gpg-sign -m "$ref" "$@" "$tree")
git update-ref "$ref" "$commit"
echo "$commit"`;

/** A commit on `ref` that holds one JSON value. Whoever fetches it gets its `enclosures` too, as its parents. */
export function writeJsonCommit(
  git: Git,
  ref: string,
  value: unknown,
  enclosures: string[],
): Promise<string> {
  const parents = [...new Set(enclosures)].flatMap((commit) => ['-p', commit]);
  return git.script('write a parcel', WRITE, [ref, ...parents], {
    input: JSON.stringify(value),
    env: IMPERSONAL,
  });
}

/** Undefined if there is no such parcel, or it holds no JSON. */
export async function readJsonCommit(git: Git, name: string): Promise<unknown> {
  const { exitCode, stdout } = await git.tryRun(['cat-file', 'blob', `${name}:${FILE}`]);
  try {
    return exitCode === 0 ? JSON.parse(stdout.toString()) : undefined;
  } catch {
    return undefined;
  }
}
