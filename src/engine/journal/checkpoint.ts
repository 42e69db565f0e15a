import { join } from 'node:path';
import { fold } from '../../core/fold.js';
import type { MutableState, State } from '../../core/state.js';
import type { Paths } from '../storage/paths.js';
import { JournalCache, WORTH_CACHING_BYTES } from './cache.js';
import { parseJournal } from './journal.js';

/** The fold of a journal's bytes, carried on from where an earlier call left off. */
export function foldFromCheckpoint(journal: Buffer, paths: Paths): State | undefined {
  const checkpoint = new JournalCache<MutableState | undefined>(join(paths.cache, 'state'));
  const { value: earlier, coveredBytes = 0 } = checkpoint.read(journal) ?? {};
  const { events, wholeBytes } = parseJournal(journal.subarray(coveredBytes), paths.journal);
  const state = fold(events, earlier);
  if (wholeBytes >= WORTH_CACHING_BYTES)
    checkpoint.write(state, journal.subarray(0, coveredBytes + wholeBytes));
  return state;
}
