import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { ItemState } from '../../core/plan/state.js';
import type { Reverts } from '../../core/repair/events.js';
import { openReset } from '../../core/repair/queries.js';
import { wrongStatusError } from '../../core/run/command-result.js';
import type { Command } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import {
  hasUnwrittenUnticks,
  isResetProgressing,
  type ResetOutcome,
  resetOutcome,
} from '../../core/views/reset-outcome.js';
import { readLine, readTags, unrevertedLandings } from '../../git/green-line.js';
import { TAG_PREFIX } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { findLanding } from '../attempts/diff.js';
import type { Paths } from '../storage/paths.js';
import { hasSupervisor } from './liveness.js';
import { requireState } from './queries.js';

const POLL_MS = 200;

/** What a reset would do. */
export interface ResetPreview {
  /** Where the work goes back to, as the user would name it. */
  point: string;
  /** The fleet's landings since then, newest first. */
  reverts: Reverts;
}

/** Changes nothing. With no `tag`, the reset goes back over the latest landings. */
export function previewReset(repository: Repository, state: State, tag?: string): Promise<ResetPreview> {
  return tag === undefined ? latestLandings(repository, state) : landingsSince(repository, state, tag);
}

export function resetCommand({ point, reverts }: ResetPreview): Command {
  return { name: 'reset', reverts, reason: `a person reset the work to ${point}` };
}

/** The command that takes back one landed item, and nothing else. */
export async function revertCommand(
  repository: Repository,
  state: State,
  itemState: ItemState,
): Promise<Extract<Command, { name: 'reset' }>> {
  const { id } = itemState.item;
  if (itemState.status !== 'landed') throw wrongStatusError(itemState, 'Only a landed item can be reverted.');
  const commit = await findLanding(repository, state, itemState);
  if (commit === undefined)
    throw new UserError(
      `${id} is ticked, but the fleet landed no commit for it`,
      'Untick it in the plan to reopen it.',
    );
  return { name: 'reset', reverts: [{ item: id, commit }], reason: `a person reverted ${id}` };
}

/** Waits until the reset has landed or needs the user, or until no supervisor is left to land it. */
export async function waitForReset(paths: Paths): Promise<ResetOutcome> {
  while (hasSupervisor(paths) && isResetProgressing(requireState(paths))) await sleep(POLL_MS);
  return resetOutcome(requireState(paths));
}

/**
 * Whether an earlier reset to `tag` has yet to land, or to reach the user's files. Throws if the unfinished reset is
 * to another point.
 */
export async function isResetUnfinished(
  repository: Repository,
  state: State,
  tag: string | undefined,
): Promise<boolean> {
  const earlier = openReset(state);
  if (!earlier && !hasUnwrittenUnticks(state)) return false;
  if (tag === undefined) return true;
  const { reverts } = await landingsSince(repository, state, tag);
  if (!earlier) return reverts.length === 0;
  if (isDeepStrictEqual(earlier.reset?.reverts, reverts)) return true;
  throw new UserError(
    `another reset has yet to land: ${oneLine(earlier.item.title)}`,
    `Finish it with: supervise reset. Or drop it with: supervise skip ${earlier.item.id}`,
  );
}

async function landingsSince(repository: Repository, { line }: State, tag: string): Promise<ResetPreview> {
  const name = /^(green-)?\d+$/.test(tag) && tag.length < 12 ? TAG_PREFIX + tag.replace('green-', '') : tag;
  const commit = await repository.git.commitOf(name);
  if (commit === undefined || !(await repository.git.isAncestor(commit, line.commit))) {
    throw new UserError(
      `${oneLine(tag)} is not a point on the green line`,
      `List them with: git for-each-ref 'refs/**/${TAG_PREFIX}*'`,
    );
  }
  return {
    point: name,
    reverts: unrevertedLandings(await readLine(repository, commit, line.commit)).reverse(),
  };
}

/** Goes back to the newest tag that has landings after it, or else to the start of the run. */
async function latestLandings(repository: Repository, state: State): Promise<ResetPreview> {
  for (const number of (await readTags(repository)).reverse()) {
    const preview = await landingsSince(repository, state, TAG_PREFIX + number).catch(() => undefined);
    if (preview?.reverts.length) return preview;
  }
  return { ...(await landingsSince(repository, state, state.run.base)), point: 'the start of the run' };
}
