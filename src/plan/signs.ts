import { cleanText } from '../base/encoding.js';
import type { Sign } from '../core/plan/events.js';
import { signKey } from '../core/plan/signs.js';
import { applyEdits, insertAfter } from './text-edits.js';
import { TextFile } from './text-file.js';

const NEW_FILE =
  '# Signs\n\n<!-- Standing instructions, one to a line. Every attempt reads them all. -->\n\n';
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;

/** Each bullet or plain line is a sign. Headings, comments and indented `why:` lines are ignored. */
export function readSigns(bytes: Uint8Array): string[] {
  const signs: string[] = [];
  let isInReason = false;
  for (const line of cleanText(bytes)
    .replace(/<!--[\s\S]*?-->/g, '')
    .split('\n')) {
    const text = line.replace(BULLET, '').trim();
    if (text === '' || /^#+\s/.test(line)) continue;
    const isContinuation = /^\s/.test(line) && !BULLET.test(line) && signs.length > 0;
    isInReason = /^\s+(?:[-*+]\s+)?why:/i.test(line) || (isInReason && isContinuation);
    if (!isInReason) signs.push(isContinuation ? `${signs.pop()} ${text}` : text);
  }
  return signs;
}

/** Appends the signs that the file lacks, and leaves the rest of its text alone. */
export function appendSigns(bytes: Uint8Array | undefined, signs: readonly Sign[]): Uint8Array {
  const before = bytes ?? Buffer.from(NEW_FILE);
  const present = new Set(readSigns(before).map(signKey));
  const missing = signs.filter(({ text }) => !present.has(signKey(text)));
  if (missing.length === 0) return before;
  const file = new TextFile(before);
  const lines = missing.map(({ text, reason }) =>
    `- ${text}\n  - why: ${reason}\n`.replaceAll('<!--', '<! --'),
  );
  const text = `${file.lines.at(-1) === '' ? '' : '\n'}${lines.join('')}`;
  return applyEdits(before, file, [insertAfter(file.lines, file.lines.length - 1, text)]);
}
