import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ConfigEntry } from './config.js';
import type { Repository } from './repository.js';

/** Git hands such a URL to `git-remote-supervise`, which is on every job's PATH and explains the refusal. */
export const NO_PUSH_URL = 'supervise::no-push';

/** These settings describe the user's checkout or git folder, or would let a push through. */
const NOT_INHERITED =
  /^(include\.|includeif\.|index\.sparse$|core\.(worktree|bare|sparsecheckout(cone)?|fsmonitor)$|extensions\.(worktreeconfig|refstorage|relativeworktrees)$)|\.(pushurl|pushinsteadof)$/;

/** The user's settings for the repository, as a job's own should have them. */
export function jobConfig(config: ConfigEntry[], gitDir: string): [string, string][] {
  const inherited = config.filter(
    (entry, index) => isOfThisRepository(entry, config.slice(0, index)) && !NOT_INHERITED.test(entry.key),
  );
  const remotes = new Set(config.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []));
  const hooksPath = config.findLast(({ scope, key }) => scope !== 'command' && key === 'core.hookspath');
  return [
    ...inherited.map(({ key, value }): [string, string] => [key, value]),
    ...Object.entries({
      'core.bare': 'false',
      'core.fsmonitor': 'false',
      // Watching what a set-up reads changes the ctime of every file, and git would read them all again.
      'core.trustctime': 'false',
      'core.logAllRefUpdates': 'true',
      'gc.auto': '0',
      'maintenance.auto': 'false',
      // A relative path stays inside the worktree. Any other is where the user's own hooks are.
      ...(/^(\/|~|\.\.)/.test(hooksPath?.value ?? '') && { 'core.hooksPath': join(gitDir, 'hooks') }),
      [`url.${NO_PUSH_URL}.pushInsteadOf`]: '',
      ...Object.fromEntries([...remotes].map((name) => [`remote.${name}.pushurl`, NO_PUSH_URL])),
    }),
  ];
}

/** A job's git reads the global files itself, but an `includeIf` there may match only the user's folder. */
function isOfThisRepository({ scope, origin }: ConfigEntry, earlier: ConfigEntry[]): boolean {
  if (scope === 'local' || scope === 'worktree') return true;
  const condition = earlier.findLast((entry) => entry.scope === scope && entry.key.startsWith('includeif.'));
  return condition !== undefined && condition.origin !== origin;
}

/** Filters such as git-crypt keep their keys in a folder of their own name, and look in the worktree's git folder. */
export function copyFilterState({ gitDir, commonDir }: Repository, config: ConfigEntry[], to: string): void {
  const filters = config.flatMap(({ key }) => /^filter\.([\w-]+)\.smudge$/.exec(key)?.[1] ?? []);
  // git-crypt adds a key's name to its filter's. LFS and git-annex keep large stores, and find the shared one.
  const names = new Set(filters.map((name) => name.replace(/^git-crypt-.*/, 'git-crypt')));
  for (const name of names) {
    const source = [gitDir, commonDir].map((folder) => join(folder, name)).find(existsSync);
    if (source && name !== 'lfs' && name !== 'annex') cpSync(source, join(to, name), { recursive: true });
  }
}
