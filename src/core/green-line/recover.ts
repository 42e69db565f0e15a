import type { Landing } from './events.js';

/** A commit on the green branch, with what its trailers say. */
interface TrailedCommit {
  commit: string;
  item?: string;
  planChange?: string;
  reset?: { item: string };
}

/**
 * What has landed among `commits`, oldest first, which the green branch holds and the journal does not.
 * Commits after the fleet's last are somebody else's.
 */
export function missedLanding(
  commits: readonly TrailedCommit[],
): (Omit<Landing, 'point'> & { tip: string }) | undefined {
  const last = commits.findLastIndex(({ item, planChange, reset }) => item ?? planChange ?? reset);
  const ours = commits.slice(0, last + 1);
  const tip = ours.at(-1)?.commit;
  if (tip === undefined) return undefined;
  return {
    tip,
    entries: ours.flatMap(({ planChange }) => planChange ?? []),
    items: ours.flatMap(({ commit, reset, item = reset?.item }) => (item ? { item, commit } : [])),
  };
}
