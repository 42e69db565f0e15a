import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marksFolder, OWNERS_JOB } from './marks.js';
import { scan } from './table/scan.js';
import type { ProcessInfo } from './table/types.js';

/**
 * This process, and all whose job would own it: its ancestors, and the leaders of their sessions. Their marks are still
 * there when this process was started with no variables and no descriptors, as an agent's CLI may start an MCP server.
 */
export async function ownLineage(): Promise<ProcessInfo[]> {
  const table = await scan();
  const pids = new Set([process.pid]);
  for (const pid of pids) {
    const info = table.get(pid);
    if (info) pids.add(info.parent).add(info.session);
  }
  return [...pids].flatMap((pid) => table.get(pid) ?? []);
}

/** Whether one of these is marked by a job of this launcher's directory, other than one that acts for the owner. */
export function isInJobOf(directory: string, lineage: ProcessInfo[]): boolean {
  return lineage.some(({ owners }) =>
    owners.some((id) => {
      try {
        return readFileSync(join(marksFolder(directory), id), 'utf8') !== OWNERS_JOB;
      } catch {
        // It is the job of another fleet, inside which this one runs.
        return false;
      }
    }),
  );
}
