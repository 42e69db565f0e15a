import {
  type Dirent,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isUnder } from '../../base/path-globs.js';
import { shellQuote } from '../../base/text.js';
import { SH } from '../../process/scripts.js';
import { within } from '../storage/paths.js';
import type { PersonsCheckout } from './checkouts.js';

export interface LinkIntoCheckout {
  /** From the folder that holds it. */
  name: string;
  /** From the checkout's top. */
  target: string;
}

/** By variable: the links in the folders of `PATH`, `NODE_PATH` and the like that lead to the user's project. */
export function findSearchPathLinks(
  env: Record<string, string>,
  checkouts: PersonsCheckout[],
): Map<string, LinkIntoCheckout[]> {
  const found = new Map<string, LinkIntoCheckout[]>();
  for (const [variable, value] of Object.entries(env)) {
    if (!variable.endsWith('PATH')) continue;
    const folders = [...new Set(value.split(':').filter((entry) => isAbsolute(entry)))];
    const links = folders.flatMap((folder) => linksIntoCheckout(folder, checkouts));
    if (links.length > 0) found.set(variable, links);
  }
  return found;
}

/** The links directly in a folder, or in an npm scope there, that lead into a checkout but not to one of its tools. */
export function linksIntoCheckout(folder: string, checkouts: PersonsCheckout[]): LinkIntoCheckout[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name.startsWith('@'))
      return linksIntoCheckout(path, checkouts).map((link) => ({
        ...link,
        name: `${entry.name}/${link.name}`,
      }));
    const found = entry.isSymbolicLink() ? locate(path, checkouts) : undefined;
    const isTool = found?.checkout.tools.some((tool) => isUnder(found.target, tool));
    return found && !isTool ? [{ name: entry.name, target: found.target }] : [];
  });
}

/** Where in which checkout a path ends up, once its links are followed. */
export function locate(
  path: string,
  checkouts: PersonsCheckout[],
): { checkout: PersonsCheckout; target: string } | undefined {
  let real: string;
  try {
    real = realpathSync.native(path);
  } catch {
    return undefined;
  }
  const checkout = checkouts.findLast(({ root }) => isUnder(real, root));
  return checkout && { checkout, target: within(checkout.root, real) ?? '' };
}

/** Fills `folder` with the same names, leading to the worktree. It goes first in the variable. */
export function writeOverlay(
  folder: string,
  variable: string,
  links: LinkIntoCheckout[],
  worktree: string,
): void {
  rmSync(folder, { recursive: true, force: true });
  // The first of a name is the one that a search finds.
  for (const [name, target] of new Map(links.toReversed().map((link) => [link.name, link.target]))) {
    const [path, own] = [join(folder, name), join(worktree, target)];
    mkdirSync(dirname(path), { recursive: true });
    // A shell would pass over a link to a program that the commit lacks, and go on to the user's.
    if (variable === 'PATH') writeFileSync(path, `#!${SH}\nexec ${shellQuote(own)} "$@"\n`, { mode: 0o755 });
    else symlinkSync(own, path);
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
