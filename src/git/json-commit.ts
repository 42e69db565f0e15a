import type { Git } from './git.js';

const FILE = 'parcel.json';

/** A fixed author and date, so that equal contents give the same commit. */
const FIXED_IDENTITY = Object.fromEntries(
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

/** A commit on `ref` that holds one JSON value. Whoever fetches it gets `parentCommits` too. */
export function writeJsonCommit(
  git: Git,
  ref: string,
  value: unknown,
  parentCommits: string[],
): Promise<string> {
  const parents = [...new Set(parentCommits)].flatMap((commit) => ['-p', commit]);
  return git.script('write a parcel', WRITE, [ref, ...parents], {
    input: JSON.stringify(value),
    env: FIXED_IDENTITY,
  });
}

/** Undefined if there is no such commit, or it holds no JSON. */
export async function readJsonCommit(git: Git, name: string): Promise<unknown> {
  const { exitCode, stdout } = await git.tryRun(['cat-file', 'blob', `${name}:${FILE}`]);
  try {
    return exitCode === 0 ? JSON.parse(stdout.toString()) : undefined;
  } catch {
    return undefined;
  }
}
