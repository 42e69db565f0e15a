import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fields } from '../../git/git.js';
import type { AgentContext } from '../agents/context.js';

/** Specs that are the whole repository, or lie outside it, are only named to agents. */
export function hasSpecsFolder({ specs }: AgentContext['settings']): boolean {
  return specs !== '.' && !specs.startsWith('..');
}

/** The files under `specs` in the user's checkout, committed or not, from the repository's top. */
export async function specFiles({
  repository,
  settings,
}: Pick<AgentContext, 'repository' | 'settings'>): Promise<string[]> {
  const { specs } = settings;
  if (!hasSpecsFolder(settings) || !existsSync(join(repository.root, specs))) return [];
  const listed = await repository.git.run([
    '--literal-pathspecs',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--',
    specs,
  ]);
  // Editors keep swap and backup files beside the one that is open.
  const isScratch = (path: string): boolean =>
    /(^|\/)([.#][^/]*|4913)$|~$|\.(tmp|bak|sw.)$|___jb_\w+$|\/$/.test(path);
  return [...new Set(fields(listed))].filter(
    (path) => !isScratch(path) && existsSync(join(repository.root, path)),
  );
}
