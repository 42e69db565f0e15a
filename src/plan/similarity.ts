import { distance } from 'fastest-levenshtein';

/** Words that any two titles may share without being about the same thing. */
const FILLER = new Set(
  'a an and for in of on the to with add build create implement make support write'.split(' '),
);
/** Scripts without spaces count by the character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu;
const MAX_WORDS = 40;

/** The words that say what a title is about. */
export function keywords(title: string): string[] {
  const words = [...new Set(title.normalize('NFC').toLowerCase().match(WORD))];
  const significant = words.filter((word) => !FILLER.has(word));
  return (significant.length > 0 ? significant : words).slice(0, MAX_WORDS);
}

/** From 0 (no keyword in common) to 1 (the same ones). One list inside the other scores above a half. */
export function similarity(a: string[], b: string[]): number {
  const [fewer, more] = a.length <= b.length ? [a, b] : [b, a];
  const shared = fewer.filter((word) => more.some((other) => isSameWord(word, other))).length;
  return shared === 0 ? 0 : (shared / fewer.length + shared / more.length) / 2;
}

/** Allows for a typo or a suffix, but words with digits must be equal. */
function isSameWord(a: string, b: string): boolean {
  if (a === b) return true;
  const length = Math.max(a.length, b.length);
  return length >= 5 && !/\d/.test(a + b) && distance(a, b) <= length / 4;
}
