import type { CallOptions } from '../../git/network.js';
import { PULL_REQUEST_PREFIX } from '../publish/pr-branch.js';
import type { Project } from '../startup/project.js';
import { ghFor } from './home.js';
import { LandingLog } from './landings.js';

const MAX_BRANCHES = 10;

/** By item: the open pull request, from another of the fleet's branches, that holds work which `target` lacks. */
export async function landedElsewhere(
  project: Project,
  target: string,
  wanted: ReadonlySet<string>,
  call: CallOptions,
): Promise<Map<string, string>> {
  const { git } = project.repository;
  const listing = await git.run([
    ...['for-each-ref', `--count=${MAX_BRANCHES}`, '--sort=-committerdate', `--no-merged=${target}`],
    ...['--format=%(refname:lstrip=2) %(objectname)', `refs/heads/${PULL_REQUEST_PREFIX}`],
  ]);
  const found = new Map<string, string>();
  for (const [, branch = '', tip = ''] of listing.matchAll(/^(\S+) (\w+)$/gm)) {
    const items = [...(await new LandingLog(git, target).at(tip)).keys()].filter((id) => wanted.has(id));
    if (items.length === 0) continue;
    const pulls = await (await ghFor(project, call)).pullRequestsFrom(branch);
    const open = pulls.find(({ status }) => status === 'open');
    if (open) for (const id of items) found.set(id, open.url);
  }
  return found;
}
