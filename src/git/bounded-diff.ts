import type { Git } from './git.js';

/** A diff for a prompt. The list of files comes first, so one that is cut short still shows what else to read. */
export async function boundedDiff(git: Git, base: string, commit: string, maxBytes: number): Promise<string> {
  const script = 'git diff-tree -r -M --stat=200 --patch --no-color "$1" "$2" | head -c "$3"';
  const diff = await git.script('read the diff', script, [base, commit, String(maxBytes)]);
  return Buffer.byteLength(diff) < maxBytes - 1
    ? diff
    : `${diff}\n… cut here. Read the rest in the worktree.`;
}

const MAX_ADDED_BYTES = 1024 * 1024;

/** The lines that a commit adds to any file but a `.gitignore`, up to a megabyte. */
export function addedLines(git: Git, base: string, commit: string): Promise<string> {
  const script = `git diff-tree -r -U0 "$1" "$2" -- ':!*.gitignore' | grep -a '^+' | head -c ${MAX_ADDED_BYTES}`;
  return git.script('read the diff', script, [base, commit]);
}
