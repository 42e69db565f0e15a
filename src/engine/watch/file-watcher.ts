import { dirname } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { within } from '../storage/paths.js';

/** Long enough for an editor that truncates, writes and renames to have finished. */
const SETTLE_MS = 300;
/** A file that never holds still is read this often all the same. */
const MAX_WAIT_MS = 900;

export interface Watched {
  /** Files or folders, which need not exist yet. */
  paths: string[];
  onChange(): void;
}

/**
 * Watches the folders on the way to each path rather than the path alone, since editors save by replacing the file
 * and git by replacing its folder. Nothing else in those folders is entered.
 */
export function watchFiles(
  root: string,
  groups: Watched[],
  onError: (error: unknown) => void,
): { close(): Promise<void> } {
  const paths = groups.flatMap((group) => group.paths);
  const isUnder = (path: string, parents: string[]): boolean =>
    parents.some((parent) => within(parent, path) !== undefined);
  const isRelevant = (path: string): boolean =>
    isUnder(path, paths) || paths.some((inner) => within(path, inner) !== undefined);
  const roots = new Set(paths.map((path) => (within(root, path) === undefined ? dirname(path) : root)));
  const watcher: FSWatcher = watch([...roots], { ignoreInitial: true, ignored: (path) => !isRelevant(path) });

  const pending = new Map<Watched, { timer: NodeJS.Timeout; since: number }>();
  const soon = (group: Watched): void => {
    const { timer, since = performance.now() } = pending.get(group) ?? {};
    clearTimeout(timer);
    const fire = (): void => {
      pending.delete(group);
      group.onChange();
    };
    pending.set(group, {
      since,
      timer: setTimeout(fire, Math.min(SETTLE_MS, since + MAX_WAIT_MS - performance.now())),
    });
  };
  watcher.on('all', (_, path) => groups.filter((group) => isUnder(path, group.paths)).forEach(soon));
  // What changed while the watcher was starting raised no event.
  watcher.on('ready', () => groups.forEach(soon));
  watcher.on('error', onError);
  return {
    async close() {
      await watcher.close();
      for (const { timer } of pending.values()) clearTimeout(timer);
    },
  };
}
