import { setImmediate } from 'node:timers/promises';
import { Coalescer } from '../../base/coalesce.js';
import { readProc } from './proc.js';
import { readPs } from './ps.js';
import type { ProcessInfo } from './types.js';

const scanner = new Coalescer(
  async () => new ProcessTable(await (process.platform === 'linux' ? readProc() : readPs())),
  // Jobs that end in the same turn of the event loop then share one reading.
  () => setImmediate(),
);

/** The process table, read after this call. Concurrent callers share one reading. */
export function scan(): Promise<ProcessTable> {
  return scanner.run();
}

export class ProcessTable {
  private readonly byPid: Map<number, ProcessInfo>;
  private readonly byParent: Map<number, ProcessInfo[]>;
  private readonly bySession: Map<number, ProcessInfo[]>;
  private readonly byOwner: Map<string, ProcessInfo[]>;

  constructor(readonly all: ProcessInfo[]) {
    this.byPid = new Map(all.map((info) => [info.pid, info]));
    this.byParent = index(all, (info) => [info.parent]);
    this.bySession = index(all, (info) => [info.session]);
    this.byOwner = index(all, (info) => info.owners);
  }

  get(pid: number): ProcessInfo | undefined {
    return this.byPid.get(pid);
  }

  childrenOf(pid: number): ProcessInfo[] {
    return this.byParent.get(pid) ?? [];
  }

  inSession(leader: number): ProcessInfo[] {
    return this.bySession.get(leader) ?? [];
  }

  markedBy(jobId: string): ProcessInfo[] {
    return this.byOwner.get(jobId) ?? [];
  }

  /** Those of an earlier table that still live, as opposed to others with their pids. */
  survivorsOf(earlier: ProcessInfo[]): ProcessInfo[] {
    return earlier.flatMap(({ pid, started }) => {
      const now = this.get(pid);
      return now?.started === started ? [now] : [];
    });
  }

  /** These and all that they started: their descendants, and the members of sessions that they lead. */
  familyOf(roots: ProcessInfo[]): ProcessInfo[] {
    const family = new Set(roots);
    for (const { pid } of family) {
      for (const member of [...this.childrenOf(pid), ...this.inSession(pid)]) family.add(member);
    }
    return [...family];
  }
}

function index<Key>(all: ProcessInfo[], keysOf: (info: ProcessInfo) => Key[]): Map<Key, ProcessInfo[]> {
  const groups = new Map<Key, ProcessInfo[]>();
  for (const info of all) {
    for (const key of keysOf(info)) {
      const group = groups.get(key);
      if (group) group.push(info);
      else groups.set(key, [info]);
    }
  }
  return groups;
}
