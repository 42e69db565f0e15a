import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { LineSplitter } from '../lines.js';

const CHUNK_BYTES = 256 * 1024;

/** Follows a file that a CLI appends to. The file is not ours, so one that can't be read is merely empty. */
export class FileTail {
  private offset = 0;
  private lines: string[] = [];
  private readonly splitter = new LineSplitter((line) => this.lines.push(line));

  constructor(private readonly path: string) {}

  /** The lines that were completed since the last call. */
  *newLines(): Generator<string> {
    for (let chunk = this.nextChunk(); chunk.length > 0; chunk = this.nextChunk()) {
      this.splitter.write(chunk);
      yield* this.lines.splice(0);
    }
  }

  private nextChunk(): Buffer {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let descriptor: number | undefined;
    try {
      descriptor = openSync(this.path, 'r');
      const size = readSync(descriptor, chunk, 0, CHUNK_BYTES, this.offset);
      this.offset += size;
      return chunk.subarray(0, size);
    } catch {
      return Buffer.alloc(0);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
