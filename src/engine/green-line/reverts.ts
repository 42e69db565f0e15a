import { unlessEmpty } from '../../base/unless-empty.js';
import { readLog } from '../../git/parsed-reads.js';
import type { RunContext } from '../context.js';

const REVERT_LINE = /^This reverts commit ([0-9a-f]{7,})/gm;

/** The landed items whose commits `git revert` has taken back in `commit`, which is about to join the green line. */
export async function itemsRevertedIn(
  { repository, recorder }: RunContext,
  commit: string,
): Promise<readonly string[] | undefined> {
  const { line, plan } = recorder.state;
  if (line.landings === 0) return undefined;
  const args = ['--topo-order', '--grep=^This reverts commit ', `${line.commit}..${commit}`];
  const reverted: string[] = [];
  const isReverted = (id: string): boolean => reverted.some((prefix) => id.startsWith(prefix));
  // Newest first, so a revert that was itself reverted is known as such when it is reached.
  for (const { id, body } of await readLog(repository.git, { id: '%H', body: '%b' }, args))
    if (!isReverted(id)) reverted.push(...[...body.matchAll(REVERT_LINE)].map(([, prefix = '']) => prefix));
  const items = [...plan.items.values()].filter(({ landed }) => landed && isReverted(landed.commit));
  return unlessEmpty(items.map(({ item }) => item.id));
}
