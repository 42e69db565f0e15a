import type { Git } from './git.js';
import type { GitLauncher } from './launch.js';

export interface ConfigEntry {
  /** `system`, `global`, `local`, `worktree` or `command`. */
  scope: string;
  /** The file that holds it. */
  origin: string;
  /** Its first and last parts are in lower case. */
  key: string;
  value: string;
}

const cache = new WeakMap<GitLauncher, Promise<ConfigEntry[]>>();

/** The repository's configuration in the order that git reads it, with includes followed. It is read once. */
export function readConfig(git: Git): Promise<ConfigEntry[]> {
  const entries = cache.get(git.launcher) ?? listEntries(git);
  cache.set(git.launcher, entries);
  return entries;
}

async function listEntries(git: Git): Promise<ConfigEntry[]> {
  const listing = await git.run(['config', '--list', '--show-scope', '--show-origin', '-z']);
  // A key with no value means true.
  return [...listing.matchAll(/([^\0]*)\0([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)].map(
    ([, scope = '', origin = '', key = '', value = 'true']) => ({ scope, origin, key, value }),
  );
}

/** The text of a config file with these settings. */
export function formatConfig(settings: [key: string, value: string][]): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return settings
    .map(([key, value]) => {
      const [, section, subsection, name] = /^([^.]*)(?:\.(.*))?\.([^.]*)$/s.exec(key) ?? [];
      const header = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
      return `[${header}]\n\t${name} = ${quoted(value)}\n`;
    })
    .join('');
}
