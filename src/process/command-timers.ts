import { formatDuration } from '../base/text.js';
import type { JobProcesses } from './job-processes.js';
import { holderOf, type SlotClaim } from './slots/claims.js';
import type { LaunchContext } from './start.js';
import type { ProcessTable } from './table/scan.js';
import type { ProcessInfo } from './table/types.js';
import { TimedCommand } from './timed-command.js';
import type { CommandRules, OpenCall } from './types.js';

/** A model's own time-out may keep a slot for this many times the default. */
const OWN_TIMEOUT_FACTOR = 2;

interface Holder {
  command: TimedCommand;
  hold: ProcessInfo;
}

/** The shell that a CLI has started for a tool call. */
interface CallShell {
  command: TimedCommand;
  call: OpenCall;
  claims: SlotClaim[];
}

/**
 * Ends a job's commands that run too long. A CLI's own timer cannot do that, because it would count the wait for a
 * slot. Every CLI starts a command in a new session, which is how a command is told from the CLI itself.
 */
export class CommandTimers {
  /** By the pid of `hold.sh`. */
  private holders = new Map<number, Holder>();
  private shells: CallShell[] = [];
  /** For each session leader of the job, the samples that it has been in. */
  private leaderSamples = new Map<number, number>();

  constructor(
    private readonly rules: CommandRules | undefined,
    private readonly processes: JobProcesses,
    private readonly context: Pick<LaunchContext, 'slotHoldMs' | 'graceMs'>,
  ) {}

  sample(table: ProcessTable, members: ProcessInfo[], claims: SlotClaim[], elapsedMs: number): void {
    if (this.rules) this.timeShells(this.rules, { table, members, claims }, elapsedMs);
    this.timeHolders(table, claims, elapsedMs);
  }

  /** Ends the commands that the agent may be waiting for. False if there is none. */
  endAll(reason: string): boolean {
    if (!this.rules) return false;
    const shells = this.shells.filter(({ command }) => !command.isEnding);
    const holders = [...this.holders.values()].filter(({ command }) => !command.isEnding);
    for (const shell of shells) this.endShell(shell, reason);
    for (const holder of holders) if (!this.shellOf(holder)) this.end(holder.command, [holder.hold]);
    return shells.length + holders.length > 0;
  }

  private timeShells(
    rules: CommandRules,
    { table, members, claims }: { table: ProcessTable; members: ProcessInfo[]; claims: SlotClaim[] },
    elapsedMs: number,
  ): void {
    const calls = rules.openCalls();
    // What a finished call has left runs in the background, and may do so until the job ends.
    this.shells = this.shells.filter(
      ({ call, command }) => calls.some(({ id }) => id === call.id) && command.find(table).length > 0,
    );
    for (const shell of this.shells) {
      const pids = new Set(shell.command.find(table).map(({ pid }) => pid));
      shell.claims = claims.filter(({ process }) => pids.has(process.pid));
      const { timeoutMs } = shell.call;
      const holds = shell.claims.some(({ held }) => held);
      // Without a time-out of its own, a command that has a slot is under the limit on holding one.
      const isCounted = shell.claims.length === 0 || (holds && timeoutMs !== undefined);
      // A call waits for one shell at a time. An older one was left by a call too short to be seen open.
      const isNewest = this.shells.findLast(({ call }) => call.id === shell.call.id) === shell;
      if (isCounted && isNewest) shell.command.usedMs += elapsedMs;
      const limitMs = Math.min(timeoutMs ?? rules.defaultMs, rules.maxMs);
      if (shell.command.usedMs > limitMs) this.endShell(shell, `timed out after ${formatDuration(limitMs)}`);
    }
    this.adoptNewShells(table, members, calls);
  }

  private adoptNewShells(table: ProcessTable, members: ProcessInfo[], calls: OpenCall[]): void {
    const leaders = members.filter((info) => info.session === info.pid && !this.processes.isLeader(info));
    this.leaderSamples = new Map(leaders.map(({ pid }) => [pid, (this.leaderSamples.get(pid) ?? 0) + 1]));
    const pids = new Set(members.map(({ pid }) => pid));
    for (const leader of leaders.toSorted((a, b) => a.pid - b.pid)) {
      // A shell may be seen one sample before its call is read. An older process belongs to no new call.
      if ((this.leaderSamples.get(leader.pid) ?? 0) > 2 || !pids.has(leader.parent)) continue;
      if (this.shells.some(({ command }) => command.find(table).includes(leader))) continue;
      const call = calls.find(({ id }) => !this.shells.some((shell) => shell.call.id === id)) ?? calls.at(-1);
      if (!call) continue;
      this.leaderSamples.set(leader.pid, Number.POSITIVE_INFINITY);
      this.shells.push({ call, claims: [], command: new TimedCommand((now) => now.survivorsOf([leader])) });
    }
  }

  private timeHolders(table: ProcessTable, claims: SlotClaim[], elapsedMs: number): void {
    const before = this.holders;
    this.holders = new Map();
    for (const claim of claims.filter(({ held }) => held)) {
      const hold = claim.process;
      const known = before.get(hold.pid);
      const holder = known ?? {
        hold,
        command: new TimedCommand(holderOf(claim, (now) => this.processes.find(now))),
      };
      this.holders.set(hold.pid, holder);
      holder.command.find(table);
      if (known) holder.command.usedMs += elapsedMs;
      const shell = this.shellOf(holder);
      if (holder.command.usedMs > this.holdLimitMs(shell?.call) && !shell?.command.isEnding)
        this.end(holder.command, [hold]);
    }
  }

  private holdLimitMs(call: OpenCall | undefined): number {
    const { rules, context } = this;
    if (rules?.holdMs === undefined) return context.slotHoldMs;
    const askedMs = Math.min(call?.timeoutMs ?? 0, OWN_TIMEOUT_FACTOR * rules.defaultMs);
    return Math.min(Math.max(rules.holdMs, askedMs), context.slotHoldMs);
  }

  private shellOf({ hold }: Holder): CallShell | undefined {
    return this.shells.find(({ claims }) => claims.some(({ process }) => process.pid === hold.pid));
  }

  private endShell({ command, call, claims }: CallShell, reason: string): void {
    if (command.isEnding) return;
    this.rules?.onEnd(call, reason);
    const holds = claims.flatMap(({ held, process }) => (held ? [process] : []));
    this.end(command, holds);
  }

  private end(command: TimedCommand, holds: ProcessInfo[]): void {
    // If a scan fails, the job's own time limit still ends the command.
    if (!command.isEnding) command.end(holds, this.context.graceMs).catch(() => undefined);
  }
}
