import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { isUnder, prefixesOf } from '../../base/path-globs.js';
import { escapeRegExp } from '../../base/text.js';
import { fields } from '../../git/git.js';
import { checkoutsOf } from '../../git/repository.js';
import { SCRIPTS_FOLDER } from '../../process/scripts.js';
import type { AgentContext } from '../agents/context.js';
import { canonical, within } from '../storage/paths.js';

/** A checkout of the user's, whose files no job may take for the project's source. */
export interface PersonsCheckout {
  root: string;
  /**
   * The paths in it that jobs still use where they are: the git folder, the fleet's own folders, and whatever is
   * untracked and named by the environment or the settings, such as an active virtualenv.
   */
  tools: string[];
  /** Those of `tools` that the environment or the settings name. */
  named: string[];
  /** The tracked files and their folders. */
  tracked(): Promise<Set<string>>;
}

/** The one that the command was run in, and the main one if that is another. An enclosing one comes first. */
export async function findCheckouts(
  context: AgentContext,
  env: Record<string, string>,
): Promise<PersonsCheckout[]> {
  const { repository, paths, settings } = context;
  const roots = rootsOf(context);
  const { file: _file, plan: _plan, worktrees: _worktrees, ...commands } = settings;
  const texts = [...Object.values(env), ...stringsIn(commands), process.execPath, SCRIPTS_FOLDER];
  const fixed = [canonical(repository.commonDir), paths.home, paths.workers, ...roots];

  const describe = async (root: string): Promise<PersonsCheckout> => {
    let listing: Promise<Set<string>> | undefined;
    const tracked = (): Promise<Set<string>> => {
      listing ??= repository.git
        .in(root)
        .run(['ls-files', '-z'])
        .then((output) => new Set(fields(output).flatMap(prefixesOf)));
      return listing;
    };
    const named = texts
      .flatMap((text) => [...text.matchAll(pathsInside(root))].map(([path]) => path))
      .filter((path) => existsSync(path))
      .flatMap((path) => [path, canonical(path)])
      .flatMap((path) => within(root, path) || []);
    const known = named.length > 0 ? await tracked() : new Set();
    const untracked = named.flatMap((path) => prefixesOf(path).find((prefix) => !known.has(prefix)) ?? []);
    const tools = [...new Set([...fixed.flatMap((path) => within(root, path) || []), ...untracked])];
    const outermost = tools.filter((path) => !tools.some((other) => other !== path && isUnder(path, other)));
    return { root, tools: outermost, named: outermost.filter((path) => untracked.includes(path)), tracked };
  };
  return Promise.all(roots.map(describe));
}

/** Matches `root` and the paths inside it, in a list of paths, a flag such as `-I/…`, a URL or a shell line. */
export function pathsInside(root: string): RegExp {
  const literal = escapeRegExp(root);
  const end = String.raw`\s:;,'"&|<>()`;
  return new RegExp(`(?<=^|[${end}=]|-[A-Za-z]|//)${literal}(?:/[^${end}]*|(?=$|[${end}]))`, 'g');
}

/** Git gives a checkout's real path, while a shell may have come there through a link. */
export function withRealPaths(context: AgentContext): Record<string, string> {
  const roots = rootsOf(context);
  const real = (entry: string): string => {
    if (!isAbsolute(entry) || roots.some((root) => isUnder(entry, root))) return entry;
    const path = canonical(entry);
    return roots.some((root) => isUnder(path, root)) ? path : entry;
  };
  return Object.fromEntries(
    Object.entries(context.env).map(([name, value]) => [name, value.split(':').map(real).join(':')]),
  );
}

function rootsOf({ repository, env }: AgentContext): string[] {
  // A repository of dotfiles holds all else that a job needs.
  const home = canonical(env.HOME ?? '/');
  return checkoutsOf(repository)
    .filter((path) => path !== home)
    .sort((a, b) => a.length - b.length);
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
