import type { State } from '../../core/state.js';
import type { Git } from '../../git/git.js';
import { LandingLog } from './landings.js';

/** The issues whose work has been pushed to the pull request. A squash may drop the commits' own `Closes` lines. */
export async function pushedIssues(git: Git, { remote, policy }: State): Promise<number[]> {
  const tip = remote.commit ?? remote.accepted;
  const landings = tip ? await new LandingLog(git, policy.push?.pr?.fork).at(tip) : new Map();
  return [...landings.values()].flatMap(({ issue }) => issue ?? []).sort((a, b) => a - b);
}
