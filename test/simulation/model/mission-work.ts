import type { Claim } from '../../../src/core/attempts/events.js';
import type { Attempt } from '../../../src/core/attempts/state.js';
import type { Mission } from '../../../src/core/mission/events.js';
import { isPromised, iterationClaim } from '../../../src/core/mission/loop.js';
import { type Change, FLAWS, flawsIn, type Tree } from './repository.js';
import type { Supervisor } from './supervisor.js';
import type { World } from './world.js';

/** Gives the project what the mission is to put right: `until` fails, and in a goal some gates may too. */
export function addStartingFlaws({ mission, repository, random }: World): void {
  if (mission?.kind !== 'goal' && mission?.kind !== 'loop') return;
  const redGates = mission.kind === 'goal' ? random.some(['lint', 'types'] as const, 0.5) : [];
  for (const breaks of [...random.some(['until', 'until', 'until'] as const, 0.6), ...redGates])
    repository.target = repository.change(repository.target, { breaks });
}

/** What a worker's change does for the mission, in a worktree that holds this tree. */
export function missionEffect(world: World, item: string, tree: Tree): Partial<Change> {
  const { mission, random } = world;
  if (!mission || item.startsWith('fix-')) return {};
  if (mission.kind === 'gauntlet') {
    const [piece, kind] = item.split('.');
    return kind?.startsWith('round') && !world.injects('captures', 0.3) ? { improves: piece } : {};
  }
  const flaws = flawsIn(tree);
  // Once the faults are over, a worker mends everything, including the bad work that a loop carried over.
  if (world.areFaultsOver) return { fixes: tree };
  return {
    fixes: new Set(flaws.length === 0 || world.injects('outcomes', 0.3) ? [] : [random.pick(flaws)]),
    breaks: mission.kind === 'goal' && world.injects('bad-work', 0.4) ? random.pick(FLAWS) : undefined,
  };
}

/** A loop's agent ends with a message, which the production rules read. */
export function loopClaim(
  { world, state }: Supervisor,
  { promise }: Extract<Mission, { kind: 'loop' }>,
  { base }: Attempt,
  claim: Claim,
): Claim {
  const isComplete =
    flawsIn(world.repository.tree(base)).length === 0 || world.injects('false-promises', 0.9);
  const message = isComplete ? `All done.\n${promise}` : `When all is done I will print:\n${promise}`;
  if (isComplete) world.notifyCheckers({ type: 'agent-promises' });
  const isRead = isPromised(message, promise, `Print ${promise} when all is done.`);
  return iterationClaim(state, { ...claim, message }, isRead, promise);
}
