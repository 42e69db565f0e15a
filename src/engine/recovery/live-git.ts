import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkoutsOf, linkedWorktrees, type Repository } from '../../git/repository.js';
import { ownersFrom } from '../../process/marks.js';
import { type ProcessTable, scan } from '../../process/table/scan.js';
import type { ProcessInfo } from '../../process/table/types.js';
import { workingFolderOf } from '../../process/working-folder.js';
import { within } from '../storage/paths.js';
import { parseWorktreeName } from '../worktrees/lease.js';

const POLL_MS = 50;

/** Commands that write an index or HEAD from what they read of a branch earlier. */
const MOVES_CHECKOUT =
  /^(am|bisect|checkout|cherry-pick|commit|merge|pull|rebase|reset|revert|stash|switch|worktree)$/;

/** These may live for hours, in a pager or for an editor, and hold no lock. */
const ONLY_READS = /^(blame|cat-file|credential-cache--daemon|diff|fsmonitor--daemon|grep|log|show)$/;

export interface LiveGit {
  pid: number;
  command: string;
}

/** Whether any git that is at work in the repository may hold one of its locks. */
export async function mayGitHoldLock(repository: Repository): Promise<boolean> {
  const gits = (await scan()).all.filter((info) => commandWords(info).some((word) => !ONLY_READS.test(word)));
  return (await firstAtWork(repository, gits, () => checkouts(repository))) !== undefined;
}

/**
 * Waits until none of the user's git commands is changing `checkout`, or without one, any checkout.
 * Returns the command that is still at work when `isPatient` turns false.
 */
export async function awaitUsersGit(
  repository: Repository,
  checkout: string | undefined,
  isPatient: () => boolean,
  except?: string,
): Promise<LiveGit | undefined> {
  for (;;) {
    const table = await scan();
    const commandOf = (info: ProcessInfo): string | undefined =>
      commandWords(info).find((word) => word !== except && MOVES_CHECKOUT.test(word));
    const gits = table.all.filter((info) => commandOf(info) && isUsers(table, info));
    const busy = await firstAtWork(repository, gits, () =>
      checkout ? [checkout] : checkouts(repository).filter((path) => !parseWorktreeName(basename(path))),
    );
    if (!busy || !isPatient()) return busy && { pid: busy.pid, command: `git ${commandOf(busy)}` };
    await sleep(POLL_MS);
  }
}

/** Git's subcommand. Options before it hide which word that is, and then all the words are given. */
export function commandWords(info: ProcessInfo): string[] {
  const [, dashed, rest = ''] =
    /^(?:\/(?:\S|\s(?![-/]))*?\/)?git(?:-([^\s/]+))?(?: (.*))?$/s.exec(info.commandLine()) ?? [];
  if (dashed) return [dashed];
  const words = rest.split(/\s+/).filter(Boolean);
  return words[0]?.startsWith('-') ? words : words.slice(0, 1);
}

/** Neither the fleet's own, nor a command whose hook started this process and waits for it. */
function isUsers(table: ProcessTable, info: ProcessInfo): boolean {
  const enclosing = ownersFrom(process.env.SUPERVISE_OWNERS);
  const isOurs = info.owners.some((owner) => !enclosing.includes(owner));
  return !isOurs && !table.familyOf([info]).some(({ pid }) => pid === process.pid);
}

/** Git moves to the top of its checkout before it does anything. */
async function firstAtWork(
  repository: Repository,
  gits: ProcessInfo[],
  listCheckouts: () => string[],
): Promise<ProcessInfo | undefined> {
  if (gits.length === 0) return undefined;
  const gitFolder = realpathSync(repository.commonDir);
  const tops = listCheckouts();
  for (const info of gits) {
    const folder = await workingFolderOf(info.pid);
    if (folder !== undefined && (tops.includes(folder) || within(gitFolder, folder) !== undefined))
      return info;
    if (info.commandLine().includes(gitFolder)) return info;
  }
  return undefined;
}

function checkouts(repository: Repository): string[] {
  return [...checkoutsOf(repository), ...linkedWorktrees(repository).map(({ path }) => path)];
}
