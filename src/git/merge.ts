import { fields, type Git, GitError } from './git.js';
import { withSafeMergeDrivers } from './merge-drivers.js';

export interface Merge {
  /** With conflict markers in it, where there are conflicts. */
  tree: string;
  conflicts: string[];
  /** Git's own account of them. */
  messages: string[];
}

/** Merges two commits without touching any checkout. */
export async function mergeTrees(git: Git, ours: string, theirs: string): Promise<Merge> {
  const args = [
    'merge-tree',
    '--write-tree',
    '--name-only',
    '-z',
    '--allow-unrelated-histories',
    ours,
    theirs,
  ];
  const result = await (await withSafeMergeDrivers(git)).tryRun(args);
  const [files = '', ...notes] = result.stdout.toString().split('\0\0');
  const [tree = '', ...conflicts] = fields(files);
  // Exit 1 stands for both a conflict and an unknown commit. Only a merge starts with a tree.
  if (!/^[0-9a-f]{40,}$/.test(tree)) throw new GitError('merge', result.stderr);
  const messages = notes.flatMap(fields).filter((note) => /^CONFLICT.*\n$/s.test(note));
  // Some conflicts, such as a folder renamed two ways, leave no single file conflicted.
  if (result.exitCode === 1 && conflicts.length === 0) conflicts.push('.');
  return { tree, conflicts, messages: messages.map((message) => message.trim()) };
}

const MERGE_IN_TURN = `
tip=$1; shift
for commit do
  shift
  if [ "$commit" = - ]; then git rev-parse "$tip^{tree}"
  elif tree=$(git merge-tree --write-tree --no-messages "$tip" "$commit"); then
    [ $# = 0 ] || tip=$(git commit-tree --no-gpg-sign -m step -p "$tip" "$tree")
    echo "$tree"
  else echo conflict
  fi
done`;

/**
 * Merges each commit onto the result of those before it, and gives the tree after each.
 * One that conflicts gives undefined and is left out. An undefined commit changes nothing.
 */
export async function mergeInTurn(
  git: Git,
  onto: string,
  commits: (string | undefined)[],
): Promise<(string | undefined)[]> {
  const merging = await withSafeMergeDrivers(git);
  const output = await merging.script('merge the queue', MERGE_IN_TURN, [
    onto,
    ...commits.map((commit) => commit ?? '-'),
  ]);
  return output.split('\n').map((line) => (line === 'conflict' ? undefined : line));
}

const MAX_HUNK_CHARACTERS = 3000;

/** What a user or an agent needs in order to see why a merge failed. */
export async function describeConflict(git: Git, ours: string, merge: Merge): Promise<string> {
  const paths = merge.conflicts.slice(0, 20);
  const diff = [
    '--literal-pathspecs',
    'diff-tree',
    '-r',
    '-p',
    '--no-color',
    ours,
    merge.tree,
    '--',
    ...paths,
  ];
  return [...merge.messages.slice(0, 20), (await git.run(diff)).slice(0, MAX_HUNK_CHARACTERS)].join('\n');
}
