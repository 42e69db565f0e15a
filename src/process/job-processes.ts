import { awaitEnd, sendSignal, signalProcess, sweep } from './sweep.js';
import { type ProcessTable, scan } from './table/scan.js';
import type { ProcessInfo } from './table/types.js';

const SHELL = /^(\S*\/)?(sh|ash|bash|dash|zsh)( |$)/;

/** The processes that one job owns. */
export class JobProcesses {
  private lastFound: ProcessInfo[] = [];
  private hasLeaderEnded = false;

  constructor(
    private readonly jobId: string,
    /** The process that we started, which leads the job's session. */
    private readonly leader: number,
    /** What the command line of the job's expendable parent starts with. */
    private readonly parentCommand: string,
  ) {}

  isLeader({ pid }: ProcessInfo): boolean {
    return pid === this.leader;
  }

  /** After this, a process with the leader's pid does not belong to the job. */
  leaderEnded(): void {
    this.hasLeaderEnded = true;
  }

  /**
   * The job's processes. They are remembered, so that one which later loses its marks and its parent is still found.
   */
  find(table: ProcessTable): ProcessInfo[] {
    const pidReused = this.hasLeaderEnded && table.get(this.leader) !== undefined;
    this.lastFound = table.familyOf([
      ...(pidReused ? [] : table.inSession(this.leader)),
      ...table.markedBy(this.jobId),
      ...table.survivorsOf(this.lastFound),
    ]);
    return this.lastFound;
  }

  /** Signals the command, and gives it time to end. */
  async askToStop(signal: NodeJS.Signals, graceMs: number): Promise<void> {
    const table = await scan();
    const isParent = (info?: ProcessInfo): boolean =>
      info?.commandLine().startsWith(this.parentCommand) ?? false;
    // The parent's subshells have the same command line, so take the outermost match.
    const parent = this.find(table).find((info) => isParent(info) && !isParent(table.get(info.parent)));
    if (!parent) return;
    const signalled = throughShells(table, table.childrenOf(parent.pid));
    signalProcess(parent, 'SIGUSR1');
    for (const info of signalled) signalProcess(info, signal);
    await awaitEnd(signalled, graceMs);
  }

  async kill(): Promise<void> {
    await sweep((table) => {
      const members = this.find(table);
      // While a group has members, its number cannot pass to another, even with its leader gone.
      if (members.some(({ group }) => group === this.leader)) sendSignal(-this.leader, 'SIGKILL');
      return members;
    });
  }
}

/** A shell does not forward signals, so the commands that it runs are signalled too. */
function throughShells(table: ProcessTable, commands: ProcessInfo[]): ProcessInfo[] {
  return commands.flatMap((info) =>
    SHELL.test(info.commandLine()) ? [info, ...throughShells(table, table.childrenOf(info.pid))] : [info],
  );
}
