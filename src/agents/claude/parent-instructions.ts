import { dirname, join } from 'node:path';
import type { Site } from '../adapter.js';
import { readSettings } from '../cli-settings.js';

const NAMES = ['CLAUDE.md', 'CLAUDE.local.md'];
/** Linux allows one argument 128 KB, and a character may take three bytes. */
const MAX_CHARACTERS = 40_000;

/** Claude reads the instructions in every folder above a project, and a worktree has other folders above it. */
export function parentInstructionFlags({ cwd, checkouts: [root] = [] }: Site): string[] {
  const own = foldersAbove(cwd);
  const folders = root === undefined ? [] : foldersAbove(root).filter((folder) => !own.includes(folder));
  const text = folders
    .flatMap((folder) =>
      NAMES.flatMap((name) => readSettings(join(folder, name), (file) => file.replaceAll('\0', '')) ?? []),
    )
    .join('\n\n');
  if (text === '') return [];
  return [
    `--append-system-prompt=The user's instructions for their projects:\n\n${text.slice(-MAX_CHARACTERS)}`,
  ];
}

/** Outermost first. */
function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [...foldersAbove(parent), parent];
}
