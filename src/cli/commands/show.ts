import { findItem } from '../../core/plan/find-item.js';
import { requireRun } from '../../engine/control/queries.js';
import { itemPage } from '../../report/terminal/item.js';
import type { Line } from '../../report/terminal/line.js';
import { currentRepository } from '../current-repository.js';
import type { ViewFlags } from '../terminal/output.js';
import { outputColumns } from '../terminal/output.js';
import { showLines } from '../terminal/pager.js';

const EVIDENCE_LINES = 6;

export async function show(name: string, flags: ViewFlags): Promise<void> {
  await showLines(await readItemPage(name, flags), flags);
}

export async function readItemPage(name: string, flags: ViewFlags): Promise<Line[]> {
  const { paths } = await currentRepository(flags.run);
  const { state, isAlive } = requireRun(paths);
  const options = { columns: outputColumns(), evidenceLines: EVIDENCE_LINES };
  return itemPage(state, findItem(state, name), isAlive, options);
}
