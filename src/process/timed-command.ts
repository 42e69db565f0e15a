import { awaitEnd, awaitNone, signalProcess, sweep } from './sweep.js';
import { type ProcessTable, scan } from './table/scan.js';
import type { ProcessInfo } from './table/types.js';

/** Printing blocks while nobody reads the command's output. */
const NOTICE_MS = 5000;
const PRINTED_MARK = ' (timed out)';
const SHELL_EXIT_MS = 1000;

/** One command inside a job, with all that it has started. It can be ended while the rest of the job goes on. */
export class TimedCommand {
  usedMs = 0;
  isEnding = false;
  private members: ProcessInfo[] = [];

  constructor(private readonly findRoots: (table: ProcessTable) => ProcessInfo[]) {}

  /** Its processes are remembered, so that one which later loses its parent is still found. */
  find(table: ProcessTable): ProcessInfo[] {
    this.members = table.familyOf([...this.findRoots(table), ...table.survivorsOf(this.members)]);
    return this.members;
  }

  /** `holds` are the `hold.sh` of its slots. They are spared: each prints the reason, and then exits by itself. */
  async end(holds: ProcessInfo[], graceMs: number): Promise<void> {
    this.isEnding = true;
    const spared = new Set(holds.map(({ pid }) => pid));
    const find = (table: ProcessTable): ProcessInfo[] =>
      this.find(table).filter(({ pid, parent }) => !spared.has(pid) && !spared.has(parent));
    await printReason(holds);
    const signalled = find(await scan());
    for (const info of signalled) signalProcess(info, 'SIGTERM');
    const stubborn = await awaitEnd(signalled, graceMs);
    // The CLI's shell goes last, so that it can exit with its command's code.
    for (const info of stubborn) if (info.session !== info.pid) signalProcess(info, 'SIGKILL');
    await awaitEnd(stubborn, SHELL_EXIT_MS);
    await sweep(find);
  }
}

/** A CLI stops reading once the command has ended, so the reason must be out before that. See `sh/hold.sh`. */
async function printReason(holds: ProcessInfo[]): Promise<void> {
  for (const hold of holds) signalProcess(hold, 'SIGUSR1');
  await awaitNone(holds, (hold) => !hold.commandLine().endsWith(PRINTED_MARK), NOTICE_MS);
}
