import {
  closeSync,
  fdatasync,
  fdatasyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { Coalescer } from '../../base/coalesce.js';
import { isSyncUnsupported } from '../../base/durable.js';
import { UserError } from '../../base/user-error.js';
import { eventSchema, type Recorded } from '../../core/events.js';
import { JOURNAL_FORMAT } from '../../core/run/events.js';
import { readFrom } from '../storage/files.js';

const NEWLINE = 0x0a;
const HEAD_BYTES = 4096;

export interface JournalContents {
  events: Recorded[];
  /** Up to the end of the last whole line. What follows was torn by a crash, or is still being written. */
  wholeBytes: number;
  /** The numbers of the lines that could not be read. */
  damaged: number[];
}

/** From `offset`, which must be the start of a line. A journal that does not exist reads as empty. */
export function readJournal(path: string, offset = 0): JournalContents {
  const contents = parseJournal(readFrom(path, offset), path);
  return { ...contents, wholeBytes: offset + contents.wholeBytes };
}

export function parseJournal(bytes: Buffer, path: string): JournalContents {
  const wholeBytes = bytes.lastIndexOf(NEWLINE) + 1;
  const contents: JournalContents = { events: [], wholeBytes, damaged: [] };
  for (let start = 0, line = 1; start < wholeBytes; line++) {
    const end = bytes.indexOf(NEWLINE, start);
    const event = parseLine(bytes.toString('utf8', start, end), path);
    if (event) contents.events.push(event);
    else if (end > start) contents.damaged.push(line);
    start = end + 1;
  }
  return contents;
}

function parseLine(line: string, path: string): Recorded | undefined {
  let value: { type?: unknown; format?: unknown; at?: unknown } | null;
  try {
    value = JSON.parse(line);
  } catch {
    return undefined;
  }
  if (value?.type === 'run-started' && typeof value.format === 'number' && value.format > JOURNAL_FORMAT) {
    throw new UserError(
      `${path} is in format ${value.format}, and this version reads up to format ${JOURNAL_FORMAT}`,
      'Upgrade supervise.',
    );
  }
  const { data } = eventSchema.safeParse(value);
  return data && typeof value?.at === 'number' ? Object.assign(data, { at: value.at }) : undefined;
}

/** What the first line says of the run. It costs little, however long the journal is. */
export function readFromStart(path: string, field: 'target' | 'folder'): string | undefined {
  const head = readFrom(path, 0, HEAD_BYTES).toString();
  const pattern = String.raw`^\{"type":"run-started",[^\n]*?"${field}":("(?:[^"\\\p{Cc}]|\\["\\])*")`;
  const value = new RegExp(pattern, 'u').exec(head)?.[1];
  return value && JSON.parse(value);
}

/**
 * Appends without buffering, so that `kill -9` loses nothing that was acted on. Each append is synced off the
 * supervising thread, together with those that follow it closely.
 */
export class JournalWriter {
  private readonly descriptor: number;
  private readonly syncer = new Coalescer(() => this.syncNow());
  private lastSync: Promise<void> = Promise.resolve();
  private isClosed = false;

  /** Cuts off a torn last line, which would otherwise swallow the next event. */
  constructor(
    path: string,
    private wholeBytes: number,
  ) {
    mkdirSync(dirname(path), { recursive: true });
    this.descriptor = openSync(path, 'a', 0o600);
    ftruncateSync(this.descriptor, wholeBytes);
  }

  append(events: Recorded[]): void {
    const bytes = Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(''));
    try {
      writeFileSync(this.descriptor, bytes);
    } catch (error) {
      ftruncateSync(this.descriptor, this.wholeBytes);
      throw error;
    }
    this.wholeBytes += bytes.length;
    this.lastSync = this.syncer.run();
    // Whoever waits for the sync hears of its failure.
    this.lastSync.catch(() => {});
  }

  /** Settles once all that has been appended is on disk. */
  synced(): Promise<void> {
    return this.lastSync;
  }

  close(): void {
    this.isClosed = true;
    try {
      fdatasyncSync(this.descriptor);
    } catch (error) {
      if (!isSyncUnsupported(error)) throw error;
    } finally {
      closeSync(this.descriptor);
    }
  }

  private async syncNow(): Promise<void> {
    if (this.isClosed) return;
    await promisify(fdatasync)(this.descriptor).catch((error) => {
      if (!isSyncUnsupported(error)) throw error;
    });
  }
}
