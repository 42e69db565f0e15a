import { closeSync, ftruncateSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '../../base/user-error.js';
import { eventSchema, type Recorded } from '../../core/events.js';
import { JOURNAL_FORMAT } from '../../core/run/events.js';
import { readFrom } from '../storage/files.js';

const NEWLINE = 0x0a;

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

/** Appends without buffering, so that `kill -9` loses nothing that was acted on. */
export class JournalWriter {
  private readonly descriptor: number;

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
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
