import { execa, execaSync } from 'execa';
import { ownersFrom, ownersInCommandLine } from '../marks.js';
import { readMarkFiles } from './lsof.js';
import type { ProcessInfo } from './types.js';

const PS = '/bin/ps';
const OPTIONS = { env: { LC_TIME: 'C', LC_ALL: '', TZ: 'UTC' }, timeout: 10_000 };
const WITH_ENVIRONMENT = process.platform === 'darwin' ? '-E' : 'e';
const COLUMNS = ['pid', 'ppid', 'pgid', 'state', 'rss', 'time', 'lstart', 'command'];
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+([^Z\s]\S*)\s+(\d+)\s+(\S+)\s+((?:\S+\s+){4}\d{4})\s+(.*)$/gm;

/** By pid and start time. */
let markFiles = new Map<string, string>();

/** The process table where there is no /proc. */
export async function readPs(): Promise<ProcessInfo[]> {
  // `ps` appends the environment to the command. Asking twice keeps secrets out of what is shown to people.
  const [plain, full] = await Promise.all([
    execa(PS, ['-Aww', ...select(COLUMNS)], OPTIONS),
    execa(PS, ['-Aww', WITH_ENVIRONMENT, ...select(['pid', 'command'])], OPTIONS),
  ]);
  const environments = new Map(
    [...full.stdout.matchAll(/^\s*(\d+) (.*)$/gm)].map(([, pid, text]) => [pid, text]),
  );
  const table = [...plain.stdout.matchAll(ROW)].map(
    ([, pid, parent, group, , kib, time = '', started = '', command = '']): ProcessInfo => {
      const variable = (name: string): string | undefined =>
        environments.get(pid)?.slice(command.length).match(` ${name}=(\\S*)`)?.[1];
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        session: Number(group),
        started,
        cpuMs: parseCpuMs(time),
        memoryBytes: Number(kib) * 1024,
        owners: [...ownersFrom(variable('SUPERVISE_OWNERS')), ...ownersInCommandLine(command)],
        commandLine: () => command,
        ownView: () => ({ namespace: '', pid: Number(pid) }),
        variable,
      };
    },
  );
  await addMarkFiles(table.filter(({ parent, owners }) => parent === 1 && owners.length === 0));
  return table;
}

/** An orphan whose environment is hidden has only its descriptor left. `lsof` is slow, so each is asked about once. */
async function addMarkFiles(orphans: ProcessInfo[]): Promise<void> {
  const keyOf = ({ pid, started }: ProcessInfo): string => `${pid} ${started}`;
  const known = markFiles;
  const found = await readMarkFiles(orphans.filter((info) => !known.has(keyOf(info))).map(({ pid }) => pid));
  markFiles = new Map(
    orphans.map((info) => [keyOf(info), known.get(keyOf(info)) ?? found.get(info.pid) ?? '']),
  );
  for (const info of orphans) info.owners = ownersFrom('', markFiles.get(keyOf(info)));
}

export function startByPs(pid: number): string | undefined {
  const { stdout } = execaSync(PS, [...select(['state', 'lstart']), '-p', String(pid)], {
    ...OPTIONS,
    reject: false,
  });
  return stdout?.match(/^\s*[^Z\s]\S*\s+(.*\S)/)?.[1];
}

function select(columns: string[]): string[] {
  return columns.flatMap((column) => ['-o', `${column}=`]);
}

/** `[[days-]hours:]minutes:seconds[.hundredths]` */
function parseCpuMs(time: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = time.split(/[-:]/).map(Number).reverse();
  return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
}
