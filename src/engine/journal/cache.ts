import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';

/** A file holds a checksum, how many bytes of the journal it covers, and the value. */
const CHECKSUM_BYTES = 32;
const COUNT_BYTES = 6;

/** Less of a journal than this is read about as quickly as a cache is written. */
export const WORTH_CACHING_BYTES = 512 * 1024;

/** Something worked out from the start of a journal. It only saves time: if stale or damaged, it reads as missing. */
export class JournalCache<Value> {
  constructor(private readonly path: string) {}

  read(journal: Buffer): { value: Value; coveredBytes: number } | undefined {
    try {
      const file = readFileSync(this.path);
      const body = file.subarray(CHECKSUM_BYTES);
      const coveredBytes = body.readUIntBE(0, COUNT_BYTES);
      const isSound = checksum(body, journal.subarray(0, coveredBytes)).equals(
        file.subarray(0, CHECKSUM_BYTES),
      );
      return isSound ? { value: deserialize(body.subarray(COUNT_BYTES)), coveredBytes } : undefined;
    } catch {
      return undefined;
    }
  }

  write(value: Value, covered: Buffer): void {
    const body = Buffer.concat([Buffer.alloc(COUNT_BYTES), serialize(value)]);
    body.writeUIntBE(covered.length, 0, COUNT_BYTES);
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      // Two writers at once, or one that is killed, can only leave a wrong checksum.
      writeFileSync(this.path, Buffer.concat([checksum(body, covered), body]), { mode: 0o600 });
    } catch {
      // A full disk or a read-only repository only makes the next reading slow.
    }
  }
}

/** A checksum of all that a value depends on: the very bytes that were read, and the build that read them. */
function checksum(body: Buffer, covered: Buffer): Buffer {
  const build = `${process.version} ${statSync(import.meta.filename).ctimeMs}`;
  return createHash('sha256').update(build).update(body).update(covered).digest();
}
