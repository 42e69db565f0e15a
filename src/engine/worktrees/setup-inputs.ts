import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isUnder, pathMatcher } from '../../base/path-globs.js';
import { regenerator } from '../../checks/lock-files.js';
import { isManifest } from '../../config/manifests.js';
import type { Settings } from '../../config/settings.js';
import type { Worktree } from '../../git/worktree.js';
import type { Reads } from './access-times.js';
import { statsOf } from './untracked.js';

const MAX_SCRIPT_BYTES = 256 * 1024;
const MAX_SCRIPTS_BYTES = 4 * 1024 * 1024;

const FOLDER_MODE = '040000';
const SUBMODULE_MODE = '160000';

interface Difference {
  path: string;
  mode: string;
  /** It was added or removed, rather than edited. */
  isInOneTree: boolean;
}

/** In words, the first difference between the two commits that the set-up may depend on, if there is one. */
export async function changedInput(
  worktree: Worktree,
  settings: Pick<Settings, 'setup' | 'setupInputs' | 'folder'>,
  before: { commit: string; reads?: Reads },
  commit: string,
): Promise<string | undefined> {
  if (before.commit === commit) return undefined;
  const differences = await compare(worktree, before.commit, commit);
  if (!differences) return 'the commit that it ran on is gone';

  const isDeclared = pathMatcher(settings.setupInputs);
  const named = differences.find(({ path }) => isDeclared(path) || isManifest(path));
  if (named) return `${named.path} changed`;
  if (before.reads) return findAmongReads(worktree, settings, before.reads, differences);
  // With reads unseen, any change may matter, unless the user has said which do.
  const [first] = settings.setupInputs.length > 0 ? [] : differences;
  return first && `${first.path} changed, and this file system does not record what it reads`;
}

function findAmongReads(
  worktree: Worktree,
  settings: Pick<Settings, 'setup' | 'folder'>,
  reads: Reads,
  differences: Difference[],
): string | undefined {
  const [files, listed] = [new Set(reads.files), new Set(reads.folders)];
  const read = differences.find(
    ({ path, mode }) =>
      files.has(path) ||
      (mode === SUBMODULE_MODE && [...files, ...listed].some((inner) => isUnder(inner, path))),
  );
  if (read) return `${read.path}, which it read, changed`;
  const arrivals = differences.filter(({ isInOneTree }) => isInOneTree);
  const entry = arrivals.find(({ path }) => listed.has(dirname(path)));
  if (entry) return `${entry.path} was added to or removed from a folder that it listed`;

  // A copy by hard link or reflink leaves no trace, but a shell names what it copies.
  const shellScripts = reads.files.filter((path) => /\.(ba)?sh$/.test(path));
  const inShell = mentionedPaths(worktree.path, settings, shellScripts);
  const copied = differences.find(({ path }) => inShell?.has(path) ?? true);
  if (copied) return `${copied.path}, which it names, changed`;
  if (arrivals.length === 0) return undefined;

  // Nor does asking whether a file exists. Tools ask that of their settings files, beside what they read, and scripts
  // ask it of the paths that they name.
  const visited = new Set(['.', settings.folder, ...reads.files.map(dirname)]);
  const mentioned = mentionedPaths(worktree.path, settings, reads.files);
  const sought = arrivals.find(
    ({ path }) =>
      (visited.has(dirname(path)) && /^\.|\.config\.|^config\./.test(basename(path))) ||
      (mentioned?.has(path) ?? true),
  );
  return sought && `${sought.path}, which it may look for, was added or removed`;
}

/** Whatever looks like a path in the set-up's line or in a file that it read. Undefined if there is too much to read. */
function mentionedPaths(
  root: string,
  { setup = '', folder: start }: Pick<Settings, 'setup' | 'folder'>,
  files: string[],
): Set<string> | undefined {
  const scripts = files.flatMap((path) => {
    const stats = statsOf(join(root, path));
    // A lock file names the files of other packages.
    if (!stats?.isFile() || stats.size > MAX_SCRIPT_BYTES || regenerator(path, {}) !== undefined) return [];
    return [{ path, sizeBytes: stats.size }];
  });
  if (scripts.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) > MAX_SCRIPTS_BYTES) return undefined;

  const paths = new Set<string>();
  const collect = (text: string, folder: string): void => {
    for (const word of new Set(text.match(/[\p{L}\p{N}_@.+/-]{1,200}/gu))) {
      // Its start may be a variable, as in `$DIR/schema.json`.
      for (const path of [word, word.slice(word.indexOf('/') + 1)].map((tail) => tail.replace(/\/+$/, '')))
        paths.add(join(start, path)).add(join(folder, path));
    }
  };
  collect(setup, '.');
  for (const { path } of scripts) collect(readFileSync(join(root, path), 'utf8'), dirname(path));
  return paths;
}

/** Undefined if the earlier commit is gone. */
async function compare({ git }: Worktree, from: string, to: string): Promise<Difference[] | undefined> {
  const { exitCode, stdout } = await git.tryRun(['diff-tree', '-r', '-t', '-z', '--no-renames', from, to]);
  if (exitCode !== 0) return undefined;
  return [...stdout.toString().matchAll(/:\d+ (\d+) \w+ \w+ (\w)\0([^\0]+)/g)]
    .map(([, mode = '', status, path = '']) => ({ path, mode, isInOneTree: status !== 'M' }))
    .filter(({ mode, isInOneTree }) => isInOneTree || mode !== FOLDER_MODE);
}
