import { join } from 'node:path';
import { syncAllToDisk } from '../base/durable.js';
import type { Repository } from './repository.js';

/** Syncs the loose objects that `to` has and `from` lacks. Git syncs a pack by itself. */
export async function syncObjects({ git, commonDir }: Repository, from: string, to: string): Promise<void> {
  const args = ['rev-list', '--objects', '--no-object-names', '--missing=allow-promisor', `${from}..${to}`];
  const ids = (await git.run(args)).split('\n').filter(Boolean);
  await syncAllToDisk(ids.map((id) => join(commonDir, 'objects', id.slice(0, 2), id.slice(2))));
}
