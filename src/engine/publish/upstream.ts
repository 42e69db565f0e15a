import type { Git } from '../../git/git.js';
import { repositoryOf } from './gh.js';

/**
 * The repository, as `owner/name`, that the user chose for pull requests with `gh repo set-default`. `own` if that is
 * the one that `remote` pushes to.
 */
export async function chosenRepository(git: Git, remote: string): Promise<string | undefined> {
  const listing = await git.runOrUndefined(['config', '--get-regexp', String.raw`^remote\..*\.gh-resolved$`]);
  const [, name, choice] = /^remote\.(.+)\.gh-resolved (\S+)$/m.exec(listing ?? '') ?? [];
  if (name === undefined || choice !== 'base') return choice && withoutHost(choice);
  if (name === remote) return 'own';
  const repository = repositoryOf(await git.run(['remote', 'get-url', '--', name]));
  return repository && withoutHost(repository);
}

function withoutHost(repository: string): string {
  return repository.split('/').slice(-2).join('/');
}
