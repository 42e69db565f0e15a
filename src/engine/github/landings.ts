import type { Git } from '../../git/git.js';
import { ITEM_TRAILER, REVERT_TRAILER } from '../../git/refs.js';

/** The commit that holds an item's work. */
export interface Landed {
  commit: string;
  at: number;
  /** The issue that it closes, as its message names it. */
  closes?: string;
}

/** A commit that may land an item or take one back. */
interface Entry {
  commit: string;
  at: number;
  message: string;
}

// A squash keeps its commits' trailers only as lines of its text, perhaps indented.
const TRAILER = new RegExp(
  `^\\s*(${ITEM_TRAILER}|${REVERT_TRAILER}): ((?:issue|review|check)-\\S+)\\s*$`,
  'gm',
);

/** Reads from history which issues, threads and checks have had their work landed. It outlasts any journal. */
export class LandingLog {
  private last: { tip: string; entries: Entry[] } | undefined;

  /** Commits that `since` holds are left out. */
  constructor(
    private readonly git: Git,
    private readonly since?: string,
  ) {}

  /** By item: the work that `tip` holds, and that has not been reverted. */
  async at(tip: string): Promise<Map<string, Landed>> {
    const { last } = this;
    if (last?.tip === tip) return landingsIn(last.entries);
    const earlier = last && (await this.git.isAncestor(last.tip, tip)) ? last : undefined;
    const entries = [...(earlier?.entries ?? []), ...(await this.read(tip, earlier?.tip))];
    this.last = { tip, entries };
    return landingsIn(entries);
  }

  private async read(tip: string, known: string | undefined): Promise<Entry[]> {
    const patterns = [`(${ITEM_TRAILER}|${REVERT_TRAILER}): (issue|review|check)-`, '^This reverts commit '];
    const listing = await this.git.run([
      ...['rev-list', '--reverse', '--topo-order', '--format=%ct%n%B%x00', '--extended-regexp'],
      ...patterns.map((pattern) => `--grep=${pattern}`),
      ...[tip, ...[this.since, known].flatMap((commit) => (commit ? `^${commit}` : [])), '--'],
    ]);
    return [...listing.matchAll(/commit (\w+)\n(\d+)\n([^\0]*)\0/g)].map(
      ([, commit = '', seconds, message = '']) => ({ commit, at: Number(seconds) * 1000, message }),
    );
  }
}

function landingsIn(entries: Entry[]): Map<string, Landed> {
  const landings = new Map<string, Landed>();
  const effects = new Map<string, Map<string, number>>();
  const closings = new Map<string, string | undefined>();
  for (const { commit, at, message } of entries) {
    const effect = effectOf(message, effects);
    effects.set(commit, effect);
    for (const [item, balance] of effect) {
      // A revert of a revert names no issue itself.
      closings.set(item, closingOf(item, message) ?? closings.get(item));
      if (balance > 0) landings.set(item, { commit, at, closes: closings.get(item) });
      if (balance < 0) landings.delete(item);
    }
  }
  return landings;
}

/** By item: above 0 if the commit lands it, and below if it takes it back. A person's revert undoes what it names. */
function effectOf(message: string, earlier: Map<string, Map<string, number>>): Map<string, number> {
  const effect = new Map<string, number>();
  const add = (item: string, change: number): void => void effect.set(item, (effect.get(item) ?? 0) + change);
  for (const [, trailer, item = ''] of message.matchAll(TRAILER)) {
    if (trailer === REVERT_TRAILER) add(item, -1);
    // A plan file may have had an item with such an id.
    else if (!item.startsWith('issue-') || closingOf(item, message)) add(item, 1);
  }
  // An agent's words may name any commit, so only a message that is not the fleet's counts as a person's revert.
  if (/^Supervise-\w+: /m.test(message)) return effect;
  for (const [, reverted = ''] of message.matchAll(/^This reverts commit (\w+)/gm))
    for (const [item, balance] of earlier.get(reverted) ?? []) add(item, -balance);
  return effect;
}

function closingOf(item: string, message: string): string | undefined {
  const number = /^issue-(\d+)$/.exec(item)?.[1];
  return number && new RegExp(`^\\s*Closes ((?:[\\w.-]+/[\\w.-]+)?#${number})\\s*$`, 'm').exec(message)?.[1];
}
