import { oneLine } from '../../base/text.js';
import type { Event, EventOf } from '../../core/events.js';
import type { Suspect } from '../../core/repair/events.js';
import { readLine } from '../../git/green-line.js';
import { keyOf } from '../../git/write-commits.js';
import type { RunContext } from '../context.js';

/** The list goes into the journal. */
const MAX_SUSPECTS = 10_000;

/** Lists the commits among which the core is to search for the one that made the green line red. */
export async function listSuspects(
  { repository, writer }: RunContext,
  { good, bad }: EventOf<'search-started'>,
): Promise<Event> {
  const log = ['log', '--no-show-signature', '--format=%H%x00%T%x00%P%x00%s'];
  const [first, rest, landings, goodKey, badKey] = await Promise.all([
    repository.git.run([...log, '-1', good, '--']),
    repository.git.run([
      ...log,
      '--topo-order',
      '--reverse',
      `-${MAX_SUSPECTS + 1}`,
      `${good}..${bad}`,
      '--',
    ]),
    readLine(repository, good, bad),
    keyOf(writer, good),
    keyOf(writer, bad),
  ]);
  const items = new Map(landings.map(({ commit, item }) => [commit, item]));
  // Leaving the plan out of a key takes a git call for each commit. A whole tree's id only finds fewer earlier verdicts.
  const keys = new Map([
    [good, goodKey],
    [bad, badKey],
  ]);
  const suspects = [first, ...rest.split('\n')].filter(Boolean).map((line): Suspect => {
    const [commit = '', tree = '', parents = '', subject = ''] = line.split('\0');
    return {
      commit,
      key: keys.get(commit) ?? tree,
      parents: parents.split(' ').filter(Boolean),
      subject: oneLine(subject),
      item: items.get(commit),
    };
  });
  return { type: 'suspects-listed', bad, suspects: suspects.length > MAX_SUSPECTS ? [] : suspects };
}
