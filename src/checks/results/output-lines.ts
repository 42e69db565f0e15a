import { createReadStream } from 'node:fs';
import { stripControlCodes } from '../../base/text.js';

const MAX_LINE_BYTES = 16 * 1024;
const LINE_FEED = 0x0a;
const NEEDS_CLEANING = /[^\t -~\u00a0-\u2029]/;

/** Hands over each line of a file of any size, without colour. Very long lines are cut. */
export async function forEachLine(path: string, read: (line: string) => void): Promise<void> {
  let unfinished: Buffer = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 1024 * 1024 })) {
    const bytes = Buffer.concat([unfinished, chunk]);
    let start = 0;
    // Each line is decoded alone, because a slice of a larger string would keep all of that in memory.
    for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
      read(cleaned(bytes.toString('utf8', start, Math.min(end, start + MAX_LINE_BYTES))));
      start = end + 1;
    }
    unfinished = bytes.subarray(start, start + MAX_LINE_BYTES);
  }
  if (unfinished.length > 0) read(cleaned(unfinished.toString()));
}

function cleaned(line: string): string {
  if (!NEEDS_CLEANING.test(line)) return line;
  const text = line.replace(/\r$/, '');
  // A progress line is overwritten by what follows its carriage return.
  return stripControlCodes(text.slice(text.lastIndexOf('\r') + 1));
}
