import { join } from 'node:path';
import { readWithLiveness } from '../../engine/control/liveness.js';
import { JournalCache, WORTH_CACHING_BYTES } from '../../engine/journal/cache.js';
import { readFrom } from '../../engine/storage/files.js';
import type { Paths } from '../../engine/storage/paths.js';
import type { Status } from '../../report/status.js';
import { currentRepository } from '../current-repository.js';
import { toJson } from '../terminal/json.js';
import type { ViewFlags } from '../terminal/output.js';
import { isForPeople, outputColumns } from '../terminal/output.js';

type Format = 'json' | 'text';

export const NO_RUN_TEXT = 'No run yet. Start one with: supervise';
const NO_RUN: Status = { state: 'stopped', reason: 'no run yet', items: [] };

export async function status({ json, ...flags }: ViewFlags & { json?: boolean }): Promise<void> {
  const { paths } = await currentRepository(flags.run);
  const format = json ? 'json' : 'text';
  const [journal, isAlive] = readWithLiveness(paths, () => readFrom(paths.journal, 0));
  if (!json && isForPeople() && journal.length > 0) return showStatus(journal, paths, isAlive, flags);
  console.log(
    await (isAlive ? renderStatus(journal, paths, format, true) : cachedStatus(journal, paths, format)),
  );
}

async function showStatus(journal: Buffer, paths: Paths, isAlive: boolean, flags: ViewFlags): Promise<void> {
  const [{ foldFromCheckpoint }, { statusLines }, { showLines }] = await Promise.all([
    import('../../engine/journal/checkpoint.js'),
    import('../../report/terminal/status.js'),
    import('../terminal/pager.js'),
  ]);
  const state = foldFromCheckpoint(journal, paths);
  if (state) await showLines(statusLines(state, isAlive, outputColumns()), flags);
  else console.log(NO_RUN_TEXT);
}

/** With no supervisor, the answer depends on the journal alone. */
async function cachedStatus(journal: Buffer, paths: Paths, format: Format): Promise<string> {
  const cache = new JournalCache<string>(join(paths.cache, `status-${format}`));
  const cached = cache.read(journal);
  if (cached?.coveredBytes === journal.length) return cached.value;
  const text = await renderStatus(journal, paths, format, false);
  if (journal.length >= WORTH_CACHING_BYTES) cache.write(text, journal);
  return text;
}

async function renderStatus(
  journal: Buffer,
  paths: Paths,
  format: Format,
  isAlive: boolean,
): Promise<string> {
  // To load these takes longer than to read a cached answer.
  const [{ foldFromCheckpoint }, { statusOf, statusText }] = await Promise.all([
    import('../../engine/journal/checkpoint.js'),
    import('../../report/status.js'),
  ]);
  const state = foldFromCheckpoint(journal, paths);
  if (format === 'json') return toJson(state ? statusOf(state, isAlive) : NO_RUN);
  return state ? statusText(state, isAlive) : NO_RUN_TEXT;
}
