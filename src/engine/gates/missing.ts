// A commit that passes in the user's checkout and fails in a worktree lacks something that no commit holds. No agent
// can fix that, so the user is told what it is.

import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { prefixesOf } from '../../base/path-globs.js';
import { shellQuote } from '../../base/text.js';
import type { JobSandbox } from '../../checks/check.js';
import { readSmallFile } from '../../checks/results/command/project-files.js';
import { isManifest } from '../../config/manifests.js';
import type { Failure } from '../../core/attempts/outcome.js';
import type { AgentContext } from '../agents/context.js';
import { within } from '../storage/paths.js';
import { statsOf } from '../worktrees/untracked.js';

const MAX_PATHS = 2000;
const PATH_IN_TEXT = /[\w@.+/-]{2,250}/g;
const NO_SERVER = /ECONNREFUSED|connection refused|(could ?n.?t|can.?t|cannot|failed to|unable to) connect/i;
/** The set-up or a gate makes these. That the user's checkout has them explains nothing. */
const MADE = /^(node_modules|site-packages|__pycache__|\.git|dist|build|target|coverage|\..*cache)$|\.log$/;

type Places = Pick<AgentContext, 'repository' | 'paths'>;

/** Where a failure names something that a worktree lacks: what that is, and how to provide it. */
export function explainMissing(
  context: Places,
  sandbox: JobSandbox,
  { reason, evidence = '' }: Failure,
): string | undefined {
  const { root } = context.repository;
  const { cwd, top = cwd } = sandbox;
  const output = `${reason}\n${evidence}`;
  const sibling = pathsIn(`${output}\n${manifestsIn(cwd)}`)
    .flatMap((path) => siblingIn(path, top) ?? [])
    .find(
      (name) =>
        name !== basename(root) && existsSync(join(root, '..', name)) && !existsSync(join(top, '..', name)),
    );
  if (sibling !== undefined) return describeSibling(context, sibling);

  const file = pathsIn(output)
    .flatMap((path) => firstMissing(top, resolve(cwd, path)) ?? [])
    .find((path) => !MADE.test(basename(path)) && statsOf(join(root, path)));
  if (file !== undefined)
    return `It names ${relative(cwd, join(top, file))}, which is in your checkout but in no commit. Commit it, have "setup" make it, or list it under "copy".`;

  const refusal = output.split('\n').find((line) => NO_SERVER.test(line));
  return (
    refusal &&
    'It seems to need a server that is not running. Start it, or give each worktree its own under "services".'
  );
}

function describeSibling({ repository, paths }: Places, name: string): string {
  const link = (pool: string): string =>
    `ln -s ${shellQuote(join(repository.root, '..', name))} ${shellQuote(pool)}`;
  return `It needs ../${name}, which is beside your checkout but not beside a worktree. Make it a submodule, or link it there: ${link(paths.gates)} && ${link(paths.workers)}`;
}

/** The words that have a dot or a slash. */
function pathsIn(text: string): string[] {
  const words = (text.match(PATH_IN_TEXT) ?? []).map((word) => word.replace(/(?<=\w)\.$/, ''));
  return [...new Set(words.filter((word) => /[./]/.test(word)))].slice(0, MAX_PATHS);
}

/** A dependency by path fails under its package's name, and only the manifest has the path. */
function manifestsIn(folder: string): string {
  const names = statsOf(folder)?.isDirectory() ? readdirSync(folder).filter(isManifest) : [];
  return names
    .flatMap((name) => readSmallFile(join(folder, name))?.match(/\.\.\/[^\s"',]+/g) ?? [])
    .join('\n');
}

/** How many folders `../` climbs depends on the file that it stands in, so only the name after it counts. */
function siblingIn(path: string, worktree: string): string | undefined {
  const outside = path.startsWith(`${dirname(worktree)}/`)
    ? relative(dirname(worktree), path)
    : /(?:^|\/)(?:\.\.\/)+(.+)/.exec(path)?.[1];
  const name = outside?.split('/')[0];
  return name === undefined || existsSync(join(worktree, name)) ? undefined : name;
}

/** From the worktree's top. */
function firstMissing(worktree: string, path: string): string | undefined {
  return prefixesOf(within(worktree, path) ?? '').find((prefix) => !statsOf(join(worktree, prefix)));
}
