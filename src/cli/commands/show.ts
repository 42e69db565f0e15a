import { findItem } from '../../core/plan/find-item.js';
import { requireRun } from '../../engine/control/queries.js';
import { itemPage } from '../../report/terminal/item.js';
import { currentRepository } from '../current-repository.js';
import type { ViewFlags } from '../terminal/output.js';
import { outputColumns } from '../terminal/output.js';
import { showLines } from '../terminal/pager.js';

const EVIDENCE_LINES = 6;

export async function show(name: string, flags: ViewFlags): Promise<void> {
  const { paths } = await currentRepository(flags.run);
  const { state, isAlive } = requireRun(paths);
  const options = { columns: outputColumns(), evidenceLines: EVIDENCE_LINES };
  await showLines(itemPage(state, findItem(state, name), isAlive, options), flags);
}
