import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isUnder } from '../../base/path-globs.js';
import { type PersonsCheckout, pathsInside } from './checkouts.js';

/** Points the variables that lead into a checkout of the user's at the worktree instead. */
export function redirectEnvironment(
  env: Record<string, string>,
  checkouts: PersonsCheckout[],
  worktree: string,
): Record<string, string> {
  const redirected = Object.entries(env).map(([name, value]) => {
    if (!checkouts.some(({ root }) => value.includes(root))) return [name, value];
    const isList = name === 'PATH' || (name.endsWith('PATH') && value.includes(':'));
    if (!isList) return [name, redirectText(value, checkouts, worktree)];
    // A set-up may yet make the worktree's own version of a tool, so that comes first, and the user's after it.
    const entries = value.split(':').flatMap((entry) => {
      const own = redirectText(entry, checkouts, worktree, () => false);
      return own !== entry && isTool(entry, checkouts) ? [own, entry] : [own];
    });
    return [name, entries.join(':')];
  });
  return {
    ...Object.fromEntries(redirected),
    // Cargo goes by file times, so in a folder that worktrees share it takes another's build for its own.
    ...(env.CARGO_TARGET_DIR !== undefined && { CARGO_TARGET_DIR: join(worktree, 'target') }),
  };
}

/** Replaces each path in a checkout by the worktree's. That of a tool stays, unless the worktree has its own. */
export function redirectText(
  text: string,
  checkouts: PersonsCheckout[],
  worktree: string,
  stays = (path: string, own: string): boolean => isTool(path, checkouts) && !existsSync(own),
): string {
  return checkouts.toReversed().reduce(
    (result, { root }) =>
      result.replace(pathsInside(root), (path) => {
        const own = worktree + path.slice(root.length);
        return isUnder(path, worktree) || stays(path, own) ? path : own;
      }),
    text,
  );
}

/** The innermost checkout that holds the path decides. */
function isTool(path: string, checkouts: PersonsCheckout[]): boolean {
  const checkout = checkouts.findLast(({ root }) => isUnder(path, root));
  return checkout?.tools.some((tool) => isUnder(path, join(checkout.root, tool))) ?? false;
}
