import pLimit from 'p-limit';
import { UserError } from '../../base/user-error.js';
import type { State } from '../../core/state.js';
import { itemDiff } from '../../engine/attempts/diff.js';
import { Redactor } from '../../engine/secrets/redactor.js';
import type { Repository } from '../../git/repository.js';
import type { ItemWork } from '../../report/morning/html/items.js';
import { knownSecrets } from '../known-secrets.js';

const MAX_DIFF_BYTES = 100_000;
const MAX_DIFFS = 200;
const AT_ONCE = 4;

/** The items that had an attempt, those that have not landed first, with as many diffs as a page can bear. */
export async function readItemWork(repository: Repository, state: State): Promise<ItemWork[]> {
  // Diffs come from git and not from the journal, so nothing has redacted them yet.
  const redactor = new Redactor(await knownSecrets(state));
  const items = [...state.plan.items.values()]
    .filter(({ attempts }) => attempts.length > 0)
    .sort((a, b) => Number(a.status === 'landed') - Number(b.status === 'landed'));
  return pLimit(AT_ONCE).map(items, async (itemState, index) => {
    if (index >= MAX_DIFFS) return { itemState };
    try {
      const diff = await itemDiff(repository, state, itemState, { maxBytes: MAX_DIFF_BYTES });
      return { itemState, diff: redactor.data(String(diff ?? '')) };
    } catch (error) {
      if (error instanceof UserError) return { itemState };
      throw error;
    }
  });
}
