import { readdirSync, readFileSync } from 'node:fs';
import { type Project, waitFor } from '../support/project.js';

/** The living processes that descend from this project's supervisors, each with the number of its supervisor. */
export function processesOf(project: Project) {
  return readdirSync('/proc').flatMap((name) => {
    try {
      const variables = readFileSync(`/proc/${name}/environ`, 'utf8').split('\0');
      const life = variables.find((entry) => entry.startsWith('CHAOS_LIFE='))?.split('=')[1];
      if (life === undefined || !variables.includes(`MARKS=${project.marks}`)) return [];
      return [
        { pid: Number(name), life: Number(life), command: readFileSync(`/proc/${name}/cmdline`, 'utf8') },
      ];
    } catch {
      return [];
    }
  });
}

/** All are stopped before any is killed, so that none can act on another's death. */
export async function endAtOnce(project: Project) {
  const signalAll = (signal: NodeJS.Signals) =>
    processesOf(project).map(({ pid }) => {
      try {
        process.kill(pid, signal);
      } catch {
        // It has just ended.
      }
      return pid;
    });
  for (let [before, now] = ['', signalAll('SIGSTOP').join()]; before !== now; )
    [before, now] = [now, signalAll('SIGSTOP').join()];
  // A process has no environment in the middle of an exec, so one empty look is not enough.
  let emptyLooks = 0;
  await waitFor('every process to end', () => {
    emptyLooks = signalAll('SIGKILL').length === 0 ? emptyLooks + 1 : 0;
    return emptyLooks === 2;
  });
}
