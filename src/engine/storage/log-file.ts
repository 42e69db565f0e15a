import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { readFrom } from './files.js';

/** A log that keeps its newest `maxBytes` at most, in two files of half that size. */
export class LogFile {
  private descriptor: number | undefined;
  private bytes = 0;

  constructor(
    private readonly path: string,
    private readonly maxBytes: number,
  ) {}

  write(text: string | Buffer): void {
    const half = Math.ceil(this.maxBytes / 2);
    const chunk = Buffer.from(text).subarray(-half);
    try {
      this.descriptor ??= this.open();
      if (this.bytes + chunk.length > half) this.descriptor = this.rotate();
      this.bytes += writeSync(this.descriptor, chunk);
    } catch {
      // A log is not worth an attempt. A full disk is noticed and reported elsewhere.
    }
  }

  line(text: string): void {
    this.write(`${text}\n`);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private open(): number {
    mkdirSync(dirname(this.path), { recursive: true });
    const descriptor = openSync(this.path, 'a', 0o600);
    // A recovered attempt goes on with the log that it had.
    this.bytes = fstatSync(descriptor).size;
    return descriptor;
  }

  private rotate(): number {
    this.close();
    renameSync(this.path, olderHalf(this.path));
    return this.open();
  }
}

export function readLog(path: string): string {
  const halves = [olderHalf(path), path].filter((half) => existsSync(half));
  return Buffer.concat(halves.map((half) => readFileSync(half))).toString();
}

export function removeLog(path: string): void {
  for (const half of [path, olderHalf(path)]) rmSync(half, { force: true });
}

export function olderHalf(path: string): string {
  return `${path}.older`;
}

/** The last whole lines of a `LogFile` that fit in `maxBytes`. */
export function readLogTail(path: string, maxBytes: number): { text: string; isCut: boolean } {
  const newer = lastBytes(path, maxBytes);
  const older = lastBytes(olderHalf(path), Math.max(0, maxBytes - newer.bytes.length));
  const text = Buffer.concat([older.bytes, newer.bytes]).toString();
  const isCut = newer.isCut || older.isCut;
  // The end of one endless line is better than nothing.
  return { text: (isCut && text.slice(text.indexOf('\n') + 1)) || text, isCut };
}

function lastBytes(path: string, maxBytes: number): { bytes: Buffer; isCut: boolean } {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const bytes = size > 0 && maxBytes > 0 ? readFrom(path, Math.max(0, size - maxBytes)) : Buffer.alloc(0);
  return { bytes, isCut: size > maxBytes };
}
