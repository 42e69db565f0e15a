import type { State } from '../../core/state.js';
import type { Git } from '../../git/git.js';
import { LandingLog } from './landings.js';

/** The issues whose work has been pushed to the pull request. A squash may drop the commits' own `Closes` lines. */
export async function pushedIssues(git: Git, { remote, policy }: State): Promise<string[]> {
  const tip = remote.commit ?? remote.accepted;
  const landings = tip ? await new LandingLog(git, policy.push?.pr?.fork).at(tip) : new Map();
  const issues: string[] = [...landings.values()].flatMap(({ closes }) => closes ?? []);
  return issues.sort(new Intl.Collator('en', { numeric: true }).compare);
}
