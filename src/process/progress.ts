/** The oldest is forgotten first. */
const MAX_LINES = 1000;
/** Only the end of a chunk is read, so that a flood costs little. */
const MAX_BYTES = 4096;

/** Tells output that shows progress from that of a loop, which prints the same lines with other times and counts. */
export class ProgressDetector {
  private readonly seen = new Set<string>();

  isProgress(chunk: Buffer): boolean {
    const lines = chunk
      .subarray(-MAX_BYTES)
      .toString()
      .split(/[\r\n]/);
    return lines.filter((line) => line.trim() !== '' && this.isNew(line)).length > 0;
  }

  private isNew(line: string): boolean {
    // A row of dots or a percentage is all that some test runners print.
    if (!/\p{L}{2}/u.test(line) && (line.includes('%') || !/\d/.test(line))) return true;
    const shape = line.replace(/\d+/g, '');
    if (this.seen.has(shape)) return false;
    this.seen.add(shape);
    if (this.seen.size > MAX_LINES) this.seen.delete(this.seen.values().next().value as string);
    return true;
  }
}
