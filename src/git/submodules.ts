import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { removeTreeSync } from '../base/remove-tree.js';
import { fields, type Git } from './git.js';
import { NO_PUSH_URL } from './job-config.js';

/** A checkout of the user's, which may hold submodule commits that were never pushed. */
export interface UserCheckout {
  root: string;
  gitDir: string;
}

/** Fetches from the user's copy first, and from the submodule's own remote only for a commit that the copy lacks. */
const CHECK_OUT = `
name=$1 path=$2 commit=$3 own=$4 original=$5
has_commit() { git --git-dir="$own" cat-file -e "$commit" 2>/dev/null; }
git --literal-pathspecs submodule --quiet init -- "$path"
if [ -n "$original" ] && [ ! -d "$own" ]; then
  rm -rf "$own.draft"
  git clone --quiet --mirror -- "$original" "$own.draft"
  git --git-dir="$own.draft" update-ref -d refs/stash
  git --git-dir="$own.draft" config --remove-section remote.origin
  git --git-dir="$own.draft" remote add -- origin "$(git config "submodule.$name.url")"
  git --git-dir="$own.draft" config core.bare false
  mv "$own.draft" "$own"
fi
[ -z "$original" ] || has_commit || git --git-dir="$own" fetch --quiet -- "$original" "$commit" 2>/dev/null || true
rm -f "$own/index.lock"
git --literal-pathspecs submodule --quiet update --force --checkout $(has_commit && echo --no-fetch) -- "$path"
git --git-dir="$own" config url.${NO_PUSH_URL}.pushInsteadOf ''
cd "./$path"
git ls-files -z --others --directory`;

/**
 * Checks out the submodules of a job's repository, and theirs in turn. Returns the untracked paths inside them.
 * `git` is in the checkout, and finds `gitDir` by itself.
 */
export async function checkOutSubmodules(
  git: Git,
  gitDir: string,
  original: UserCheckout,
): Promise<string[]> {
  const untracked: string[] = [];
  for (const [path, name] of await declaredSubmodules(git)) {
    const entry = await git.run(['--literal-pathspecs', 'ls-files', '--stage', '--', path]);
    const [mode, commit = ''] = entry.split(' ');
    if (mode !== '160000') continue;

    const own = join(gitDir, 'modules', name);
    const folder = join(git.cwd, path);
    const root = join(original.root, path);
    const source = [join(original.gitDir, 'modules', name), join(root, '.git')].find((candidate) =>
      existsSync(join(candidate, 'HEAD')),
    );
    if (!existsSync(own)) removeTreeSync(folder);
    const inside = [
      ...fields(await git.script(`check out ${path}`, CHECK_OUT, [name, path, commit, own, source ?? ''])),
      ...(await checkOutSubmodules(git.in(folder), own, { root, gitDir: source ?? root })),
    ];
    untracked.push(...inside.map((inner) => `${path}/${inner}`));
  }
  return untracked;
}

/** The names in `.gitmodules`, by path. Like git, it ignores a name or a path that leads out of its folder. */
export async function declaredSubmodules(git: Git): Promise<Map<string, string>> {
  if (!existsSync(join(git.cwd, '.gitmodules'))) return new Map();
  const listing = await git.tryRun(['config', '--file=.gitmodules', '-z', '--get-regexp', '\\.path$']);
  const declared = [...listing.stdout.toString().matchAll(/submodule\.([^\n]+)\.path\n([^\0]+)\0/g)];
  return new Map(
    declared
      .map(([, name = '', path = '']): [string, string] => [path, name])
      .filter((pair) => !pair.some((text) => /^\/|(^|\/)\.\.(\/|$)/.test(text))),
  );
}

/** The untracked paths inside the submodules of the checkout that `git` is in, and inside theirs. */
export async function untrackedInSubmodules(git: Git): Promise<string[]> {
  const untracked: string[] = [];
  for (const path of (await declaredSubmodules(git)).keys()) {
    const inner = git.in(join(git.cwd, path));
    if (!existsSync(join(inner.cwd, '.git'))) continue;
    const own = fields(await inner.run(['ls-files', '-z', '--others', '--directory']));
    untracked.push(...[...own, ...(await untrackedInSubmodules(inner))].map((name) => `${path}/${name}`));
  }
  return untracked;
}

const LIST_UNSAVED = `
git submodule --quiet foreach --recursive '
  [ -z "$(git status --porcelain)$(git rev-list -1 HEAD --not --remotes --tags $KNOWN)" ] || echo "$displaypath"'`;

/** Submodules with edits or commits that exist only in this checkout, which no snapshot can hold. */
export async function submodulesWithLocalWork(git: Git, changed: string[]): Promise<string[]> {
  const list = async (known: string): Promise<string[]> =>
    (await git.script('read submodules', LIST_UNSAVED, [], { env: { KNOWN: known } }))
      .split('\n')
      .filter(Boolean);
  const [edited, unpublished] = [await list('HEAD'), await list('')];
  // A submodule that the project itself pins to an unpublished commit is not the agent's doing.
  return [...new Set([...edited, ...unpublished.filter((path) => changed.includes(path))])];
}
