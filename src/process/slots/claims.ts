import { oneLine } from '../../base/text.js';
import type { JobProcesses } from '../job-processes.js';
import { script } from '../scripts.js';
import { awaitEnd, signalProcess, sweep } from '../sweep.js';
import { type ProcessTable, scan } from '../table/scan.js';
import type { ProcessInfo } from '../table/types.js';

/** A command's hold on a slot, or its wait for one. */
export interface SlotClaim {
  slot: string;
  held: boolean;
  command: string;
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
        const [slot = '', ...words] = process.commandLine().slice(prefix.length).split(' ');
        return { slot, held, command: oneLine(words.join(' ')), process };
      });
  });
  // A script's subshells repeat its command line.
  const pids = new Set(claims.map(({ process }) => process.pid));
  return claims.filter(({ process }) => !pids.has(process.parent));
}

/** Ends the command that `hold` keeps a slot for, with all that it started. The rest of its job goes on. */
export async function endHolder(hold: ProcessInfo, job: JobProcesses, graceMs: number): Promise<void> {
  const slotToken = hold.variable('SUPERVISE_SLOT');
  if (slotToken === undefined) return;
  let holders: ProcessInfo[] = [];
  const find = (table: ProcessTable): ProcessInfo[] => {
    const inSlot = job.find(table).filter((info) => info.variable('SUPERVISE_SLOT') === slotToken);
    holders = table.familyOf([...inSlot, ...table.survivorsOf(holders)]);
    // Spare `hold.sh`, which prints the reason and then exits by itself.
    return holders.filter(({ pid, parent }) => pid !== hold.pid && parent !== hold.pid);
  };
  const signalled = find(await scan());
  signalProcess(hold, 'SIGUSR1');
  for (const info of signalled) signalProcess(info, 'SIGTERM');
  await awaitEnd(signalled, graceMs);
  await sweep(find);
}
