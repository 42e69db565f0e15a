import { oneLine, stripControlCodes } from '../../base/text.js';
import { findAttempts, findItem } from '../../core/plan/find-item.js';
import { attemptDiff, type DiffOptions, itemDiff, worktreeDiff } from '../../engine/attempts/diff.js';
import { requireState } from '../../engine/control/queries.js';
import { findTakenFolder } from '../../engine/owner/taken-folder.js';
import { indent, linesOf } from '../../report/terminal/layout.js';
import { diffTone } from '../../report/terminal/tones.js';
import { currentRepository } from '../current-repository.js';
import type { ViewFlags } from '../terminal/output.js';
import { isForPeople, outputColumns } from '../terminal/output.js';
import { showLines } from '../terminal/pager.js';

const MAX_SHOWN_BYTES = 16 * 1024 * 1024;

interface DiffFlags extends ViewFlags {
  attempt?: string;
}

export async function diff(name: string, flags: DiffFlags): Promise<void> {
  const { patch, whenEmpty } = await readDiff(
    name,
    flags,
    isForPeople() ? { maxBytes: MAX_SHOWN_BYTES } : {},
  );
  if (!patch?.length) console.error(whenEmpty);
  else if (isForPeople())
    await showLines(indent(linesOf(patch.toString(), diffTone), 0, outputColumns()), flags);
  // A terminal that shows no colour still obeys escape codes.
  else process.stdout.write(process.stdout.isTTY ? stripControlCodes(patch.toString()) : patch);
}

export async function readDiff(
  name: string,
  flags: DiffFlags,
  options: DiffOptions,
): Promise<{ patch: Buffer | undefined; whenEmpty: string }> {
  const { repository, paths } = await currentRepository(flags.run);
  const state = requireState(paths);
  const itemState = findItem(state, name);
  const attempt = flags.attempt === undefined ? undefined : findAttempts(itemState, flags.attempt)[0];
  const taken = await findTakenFolder(repository, paths, state, itemState);
  let patch: Buffer | undefined;
  if (attempt) patch = await attemptDiff(repository, attempt, options);
  else if (taken && itemState.parked?.kind === 'taken')
    patch = await worktreeDiff(taken.worktree, taken.base, options);
  else patch = await itemDiff(repository, state, itemState, options);
  const yet = itemState.status === 'landed' ? '' : ' yet';
  return { patch, whenEmpty: `${oneLine(itemState.item.id)} has changed nothing${yet}.` };
}
