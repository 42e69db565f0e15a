import { fields, type Git } from './git.js';

/** Gemini CLI reads no file over 20 MB. */
export const MAX_PATCH_BYTES = 16 * 1024 * 1024;
/** Git compares each changed path with each line of an order file. */
const MAX_ORDERED_PATHS = 1000;

export interface ChangedFile {
  path: string;
  /** Added and removed together. 0 for a binary file. */
  lines: number;
  /** `.gitattributes` marks it as generated or vendored, as it does for GitHub. */
  isMarkedGenerated: boolean;
}

export async function changedFiles(git: Git, base: string, commit: string): Promise<ChangedFile[]> {
  const counts = await git.run(['diff-tree', '-r', '-z', '--no-renames', '--numstat', base, commit]);
  const files = fields(counts).map((field) => {
    const [added, removed, ...path] = field.split('\t');
    return { path: path.join('\t'), lines: Number(added) + Number(removed) || 0 };
  });
  const input = files.map(({ path }) => `${path}\0`).join('');
  const attributes = ['linguist-generated', 'linguist-vendored'];
  const values = (await git.run(['check-attr', '-z', '--stdin', ...attributes], { input })).split('\0');
  const marked = new Set(values.filter((_, at) => at % 3 === 0 && /^(set|true)$/.test(values[at + 2] ?? '')));
  return files.map((file) => ({ ...file, isMarkedGenerated: marked.has(file.path) }));
}

/** The patch, with the paths in `order` first, up to `MAX_PATCH_BYTES`. A file over 4 MB is shown as a binary one. */
export function orderedPatch(git: Git, base: string, commit: string, order: string[]): Promise<string> {
  const globs = order.slice(0, MAX_ORDERED_PATHS).map((path) => `${path.replace(/[\\*?[#]/g, '\\$&')}\n`);
  // `cat` makes standard input a pipe, which git can open by name.
  const script = `cat | git -c core.quotePath=false -c core.bigFileThreshold=4m \\
    diff-tree -r -M --patch --no-color -O/dev/stdin "$1" "$2" | head -c ${MAX_PATCH_BYTES}`;
  return git.script('read the diff', script, [base, commit], { input: globs.join('') });
}

const MAX_ADDED_BYTES = 1024 * 1024;

/** The lines that a commit adds to any file but a `.gitignore`, up to a megabyte. */
export function addedLines(git: Git, base: string, commit: string): Promise<string> {
  const script = `git diff-tree -r -U0 "$1" "$2" -- ':!*.gitignore' | grep -a '^+' | head -c ${MAX_ADDED_BYTES}`;
  return git.script('read the diff', script, [base, commit]);
}
