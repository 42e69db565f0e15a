import type { AuditRule, Finding } from '../../core/attempts/findings.js';
import type { FileChange, FileVersion } from './diff.js';

/** Something that a rule objects to, at an offset in a file. */
export interface Hit {
  offset: number;
  message: string;
  isCertain: boolean;
  /** Recognises the hit when it moves to another line or file. By default, the words on its line. */
  identity?: string;
}

interface PlacedHit extends Hit {
  path: string;
  line: number;
  identity: string;
}

const MAX_IDENTITY_CHARACTERS = 300;

/** Findings for the hits that the diff added. A moved hit gives none, and a possibly reworded one is uncertain. */
export function findAdded(
  rule: AuditRule,
  changes: FileChange[],
  scan: (file: FileVersion) => Hit[],
): Finding[] {
  const added = changes.flatMap(({ after }) => hitsOnChangedLines(after, scan));
  if (added.length === 0) return [];
  const removed = changes.flatMap(({ before }) => hitsOnChangedLines(before, scan));

  const takeSame = multisetTaker(removed.map(({ identity }) => identity));
  const fresh = added.filter(({ identity }) => !takeSame(identity));
  const kind = ({ path, message, isCertain }: PlacedHit): string => `${path}\0${message}\0${isCertain}`;
  const takeAlike = multisetTaker(removed.filter(({ identity }) => takeSame(identity)).map(kind));
  return fresh.map((hit) => {
    const { path, line, message } = hit;
    return { rule, path, line, message, isCertain: hit.isCertain && !takeAlike(kind(hit)) };
  });
}

function hitsOnChangedLines(file: FileVersion | undefined, scan: (file: FileVersion) => Hit[]): PlacedHit[] {
  const hits = file ? scan(file) : [];
  if (!file || hits.length === 0) return [];
  const lineAt = lineFinder(file.text);
  const lines = file.text.split('\n');
  return hits.flatMap((hit) => {
    const line = lineAt(hit.offset);
    if (!file.isChanged[line - 1]) return [];
    const identity = hit.identity ?? lines[line - 1]?.slice(0, MAX_IDENTITY_CHARACTERS).replace(/\W+/g, '');
    return [{ ...hit, path: file.path, line, identity: identity ?? '' }];
  });
}

/** Returns a function that removes one occurrence of a key from `keys`, and says whether there was one. */
export function multisetTaker(keys: string[]): (key: string) => boolean {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => {
    const count = counts.get(key) ?? 0;
    if (count > 0) counts.set(key, count - 1);
    return count > 0;
  };
}

/** A function from an offset in this text to its line, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return high;
  };
}
