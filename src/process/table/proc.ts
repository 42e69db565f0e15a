import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { ownersFrom } from '../marks.js';
import type { ProcessInfo } from './types.js';

/** Linux reports times in hundredths of a second, whatever its own clock rate. */
const TICK_MS = 10;
const READS_PER_TURN = 100;
const MAX_ROUNDS = 5;
const KERNEL_THREAD_FLAG = 0x200000;
/** Positions in /proc/PID/stat, counted from the field after the name. */
const STAT = {
  state: 0,
  parent: 1,
  group: 2,
  session: 3,
  flags: 6,
  times: 11,
  threads: 17,
  started: 19,
  size: 20,
  pages: 21,
  environmentEnd: 48,
};

const statBuffer = Buffer.alloc(2048);
let pageBytes: number | undefined;
let lastScan = new Map<number, ProcessInfo>();

/** Reads synchronously in short turns: /proc is memory, and the thread pool costs more than the reads. */
export async function readProc(): Promise<ProcessInfo[]> {
  const scan = new Map<number, ProcessInfo>();
  const seen = new Set<number>();
  // A daemon can fork and exit between the listing and the read, so list again while processes vanish.
  for (let round = 1, settled = false; !settled && round <= MAX_ROUNDS; round++) {
    settled = true;
    for (const pid of listProcesses()) {
      if (seen.has(pid)) continue;
      seen.add(pid);
      const info = await readProcess(pid);
      if (info) scan.set(pid, info);
      else settled = false;
      if (seen.size % READS_PER_TURN === 0) await setImmediate();
    }
  }
  lastScan = scan;
  return [...scan.values()];
}

export function startOf(pid: number): string | undefined {
  return readStat(pid)?.[STAT.started];
}

/** Without the kernel's threads, which are most of the list on many machines. In a container, 2 is not their parent. */
function listProcesses(): number[] {
  const names = readdirSync('/proc');
  const isKernel = (Number(readStat(2)?.[STAT.flags]) & KERNEL_THREAD_FLAG) !== 0;
  const threads = new Set(isKernel ? readText(2, 'task/2/children').split(' ') : []);
  return names.filter((name) => /^\d/.test(name) && !threads.has(name)).map(Number);
}

async function readProcess(pid: number): Promise<ProcessInfo | undefined> {
  const stat = readStat(pid);
  if (!stat) return undefined;
  const started = stat[STAT.started] ?? '';
  const previous = lastScan.get(pid);
  const ticks = stat.slice(STAT.times, STAT.times + 4).reduce((sum, field) => sum + Number(field), 0);
  let commandLine: string | undefined;
  return {
    pid,
    parent: Number(stat[STAT.parent]),
    group: Number(stat[STAT.group]),
    session: Number(stat[STAT.session]),
    started,
    cpuMs: ticks * TICK_MS,
    memoryBytes: Number(stat[STAT.pages]) * pageSize(),
    owners: previous?.started === started ? previous.owners : await readOwners(pid),
    commandLine: () => (commandLine ??= readText(pid, 'cmdline').replaceAll('\0', ' ').trimEnd()),
    ownView: () => ({
      namespace: orEmpty(() => readlinkSync(`/proc/${pid}/ns/pid`)),
      pid: Number(/^NSpid:.*\b(\d+)$/m.exec(readText(pid, 'status'))?.[1] ?? pid),
    }),
    variable: (name) => variableIn(readText(pid, 'environ'), name),
  };
}

async function readOwners(pid: number): Promise<string[]> {
  let environment = readText(pid, 'environ');
  // In the middle of an exec, a process has no environment for a moment.
  for (let tries = 0; environment === '' && tries < 20; tries++) {
    const starting = isStarting(pid);
    if (starting) await setTimeout(2);
    environment = readText(pid, 'environ');
    if (!starting) break;
  }
  const markFile = orEmpty(() => readlinkSync(`/proc/${pid}/fd/7`));
  return ownersFrom(variableIn(environment, 'SUPERVISE_OWNERS'), markFile);
}

function isStarting(pid: number): boolean {
  const stat = readStat(pid);
  // For a process that we may not inspect, the kernel reports zero too.
  const inspectable = orEmpty(() => readlinkSync(`/proc/${pid}/exe`)) !== '';
  return inspectable && stat?.[STAT.environmentEnd] === '0' && stat[STAT.size] !== '0';
}

function readStat(pid: number | 'self'): string[] | undefined {
  const text = orEmpty(() => {
    const file = openSync(`/proc/${pid}/stat`, 'r');
    try {
      return statBuffer.toString('latin1', 0, readSync(file, statBuffer));
    } finally {
      closeSync(file);
    }
  });
  if (text === '') return undefined;
  // The name before the fields may hold spaces and brackets.
  const stat = text.slice(text.lastIndexOf(')') + 2).split(' ');
  const dead = /[ZX]/.test(stat[STAT.state] ?? '') && Number(stat[STAT.threads]) <= 1;
  return dead ? undefined : stat;
}

/** Node does not expose it, but does know its own size in bytes. */
function pageSize(): number {
  pageBytes ??=
    2 ** Math.round(Math.log2(process.memoryUsage.rss() / Number(readStat('self')?.[STAT.pages])));
  return pageBytes;
}

function variableIn(environment: string, name: string): string | undefined {
  const entry = environment.split('\0').find((candidate) => candidate.startsWith(`${name}=`));
  return entry?.slice(name.length + 1);
}

function readText(pid: number, file: string): string {
  return orEmpty(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
}

/** Any read can fail: the process has ended, or is someone else's. */
function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}
