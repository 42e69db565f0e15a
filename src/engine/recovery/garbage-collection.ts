import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Repository, readText } from '../../git/repository.js';
import { scan } from '../../process/table/scan.js';
import { commandWords } from './live-git.js';

const POLL_MS = 50;
const MAX_WAIT_MS = 10 * 60_000;

/** Holds back the fleet's git commands while the user's `git gc` runs, since it may prune what they have just written. */
export function yieldToGarbageCollection({ commonDir, git }: Repository): void {
  const file = join(commonDir, 'gc.pid');
  let last: { holder: string | undefined; ended: Promise<void> } | undefined;
  git.launcher.waitBeforeEach = () => {
    if (!existsSync(file)) return undefined;
    const holder = readText(file);
    if (!last || last.holder !== holder)
      last = { holder, ended: awaitEnd(Number.parseInt(holder ?? '', 10)) };
    return last.ended;
  };
}

async function awaitEnd(pid: number): Promise<void> {
  for (const deadline = performance.now() + MAX_WAIT_MS; performance.now() < deadline; await sleep(POLL_MS)) {
    const info = (await scan()).get(pid);
    // The collection that git starts by itself may take minutes, and spares new objects.
    if (!info || !commandWords(info).includes('gc') || info.commandLine().includes(' --auto')) return;
  }
}
