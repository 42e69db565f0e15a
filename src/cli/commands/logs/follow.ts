import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunAlive } from '../../../engine/control/liveness.js';
import { readFrom } from '../../../engine/storage/files.js';
import { olderHalf } from '../../../engine/storage/log-file.js';
import type { Line } from '../../../report/terminal/line.js';
import { formatLines } from '../../terminal/pager.js';
import type { JournalFeed } from './journal-feed.js';
import { logLines, titleLines } from './lines.js';
import type { LogSection } from './sections.js';

const POLL_MS = 250;

/** What `supervise logs NAME` is about. */
export interface LogSubject {
  sections(): LogSection[];
  whenEmpty: string;
  /** Whether no more will come, even though the run is alive. */
  isOver?(): boolean;
}

export function followProgress(feed: JournalFeed): Promise<void> {
  return whileAlive(feed, () => print(feed.readProgress()));
}

export async function followSections(feed: JournalFeed, subject: LogSubject): Promise<void> {
  const offsets = new Map<string, number>();
  let lastShown: string | undefined;
  const printNew = (): void => {
    feed.readProgress();
    for (const section of subject.sections()) {
      const key = 'path' in section ? section.path : section.title;
      const offset = offsets.get(key);
      const { text, end } =
        'path' in section
          ? readNewLines(section.path, offset)
          : { text: offset === undefined ? section.text : '', end: 0 };
      offsets.set(key, end);
      if (offset !== undefined && text === '') continue;
      if (key !== lastShown) print([...(lastShown === undefined ? [] : [[]]), ...titleLines(section)]);
      lastShown = key;
      if (text !== '') print(logLines(text));
    }
  };
  await whileAlive(feed, printNew, subject.isOver);
}

/** Steps once more after the run has gone, so that its last lines are not missed. */
async function whileAlive({ paths }: JournalFeed, step: () => void, isOver?: () => boolean): Promise<void> {
  // A reader that has gone, as `head` does, ends the following.
  while (process.stdout.writable) {
    const wasAlive = isRunAlive(paths);
    step();
    if (!wasAlive || isOver?.()) return;
    await sleep(POLL_MS);
  }
}

/** A log that is shorter than `offset` has been rotated, and the rest of what was being read is in its older half. */
function readNewLines(path: string, offset: number | undefined): { text: string; end: number } {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const isRotated = offset === undefined || size < offset;
  const start = isRotated ? 0 : offset;
  const bytes = readFrom(path, start);
  const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
  const older = isRotated ? [readFrom(olderHalf(path), offset ?? 0)] : [];
  return { text: Buffer.concat([...older, whole]).toString(), end: start + whole.length };
}

function print(lines: Line[]): void {
  process.stdout.write(formatLines(lines));
}
