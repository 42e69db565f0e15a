import { createReadStream } from 'node:fs';
import { stripControlCodes } from '../../base/text.js';

const MAX_LINE_CHARACTERS = 16 * 1024;

/** Hands over each line of a file of any size, without colour. Very long lines are cut. */
export async function forEachLine(path: string, read: (line: string) => void): Promise<void> {
  const emit = (line: string): void => {
    const text = line.slice(0, MAX_LINE_CHARACTERS).replace(/\r$/, '');
    // A progress line is overwritten by what follows its carriage return.
    read(stripControlCodes(text.slice(text.lastIndexOf('\r') + 1)));
  };
  let unfinished = '';
  for await (const chunk of createReadStream(path, { encoding: 'utf8' })) {
    const lines = `${unfinished}${chunk}`.split('\n');
    unfinished = (lines.pop() ?? '').slice(0, MAX_LINE_CHARACTERS);
    for (const line of lines) emit(line);
  }
  if (unfinished !== '') emit(unfinished);
}
