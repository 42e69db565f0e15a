import { isDeepStrictEqual } from 'node:util';
import { oneLine } from '../../base/text.js';
import { script } from '../scripts.js';
import type { ProcessTable } from '../table/scan.js';
import type { ProcessInfo } from '../table/types.js';

/** A command's hold on a slot, or its wait for one. */
export interface SlotClaim {
  slot: string;
  held: boolean;
  command: string;
  /** For a hold: `SLOT:NUMBER:PID`, which the command also has in SUPERVISE_SLOT. */
  token?: string;
  /** The `slot.sh` that waits, or the `hold.sh` that holds. */
  process: ProcessInfo;
}

/** Read from command lines, because a command in a sandbox may have no way to write or send anything. */
export function claimsAmong(members: ProcessInfo[], slotsFolder: string): SlotClaim[] {
  const claims = [false, true].flatMap((held) => {
    const prefix = `${script(held ? 'hold' : 'slot', slotsFolder).join(' ')} `;
    return members
      .filter((info) => info.commandLine().startsWith(prefix))
      .map((process) => {
        const [first = '', ...words] = process.commandLine().slice(prefix.length).split(' ');
        const [slot = ''] = first.split(':');
        return { slot, held, command: oneLine(words.join(' ')), token: held ? first : undefined, process };
      });
  });
  // A script's subshells repeat its command line.
  const pids = new Set(claims.map(({ process }) => process.pid));
  return claims.filter(({ process }) => !pids.has(process.parent));
}

/**
 * Finds the command that holds a slot. Its pid comes from the command line of `hold.sh`, because macOS hides the
 * environment of its own programs. Where the environment shows, it also gives away the command's daemons.
 */
export function holderOf(
  { process: hold, token = '' }: SlotClaim,
  findJob: (table: ProcessTable) => ProcessInfo[],
): (table: ProcessTable) => ProcessInfo[] {
  const { namespace } = hold.ownView();
  const pid = Number(token.split(':').at(-1));
  let seen = new Set<number>();
  return (table) => {
    const members = findJob(table);
    const unseen = members.filter((info) => !seen.has(info.pid));
    // Only at first: once the command has ended, its pid may pass to another.
    const isHolder = (info: ProcessInfo): boolean =>
      seen.size === 0 && isDeepStrictEqual(info.ownView(), { namespace, pid });
    const found = unseen.filter((info) => isHolder(info) || info.variable('SUPERVISE_SLOT') === token);
    seen = new Set(members.map((info) => info.pid));
    return found;
  };
}
