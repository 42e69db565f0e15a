import { cleanText, decode } from '../base/encoding.js';
import type { Sign } from '../core/plan/events.js';
import { signKey } from '../core/plan/signs.js';

const NEW_FILE =
  '# Signs\n\n<!-- Standing instructions, one to a line. Every attempt reads them all. -->\n\n';
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;

/** Each bullet or plain line is a sign. Headings, comments and indented `why:` lines are for people. */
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

/** Appends the signs that the file lacks, and changes no other byte. */
export function appendSigns(bytes: Uint8Array | undefined, signs: readonly Sign[]): Uint8Array {
  const file = bytes ?? Buffer.from(NEW_FILE);
  const present = new Set(readSigns(file).map(signKey));
  const missing = signs.filter(({ text }) => !present.has(signKey(text)));
  if (missing.length === 0) return file;
  const saved = decode(file);
  const lines = missing.map(({ text, reason }) =>
    `- ${text}\n  - why: ${reason}\n`.replaceAll('<!--', '<! --'),
  );
  return Buffer.concat([file, saved.encode(`${saved.lines.at(-1) === '' ? '' : '\n'}${lines.join('')}`)]);
}
