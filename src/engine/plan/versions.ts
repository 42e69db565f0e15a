import { isDeepStrictEqual } from 'node:util';
import { sameBytes } from '../../git/blobs.js';
import { parsePlan } from '../../plan/parse.js';

/** Empty, or the earlier version up to the middle of a line that had more below it. No edit is likely to leave that. */
export function isCutShort(bytes: Uint8Array, whole: Uint8Array): boolean {
  if (bytes.length >= whole.length || !sameBytes(bytes, whole.subarray(0, bytes.length))) return false;
  const endsMidLine = !/[\r\n]$/.test(roughText(bytes.subarray(-2)));
  const hadMoreBelow = /^[^\r\n]+[\r\n]\s*\S/.test(roughText(whole.subarray(bytes.length)));
  return bytes.length === 0 || (endsMidLine && hadMoreBelow);
}

/** The ids of the items that read as in none of the `earlier` versions. A new title may take an id away. */
export function rewordedItems(bytes: Uint8Array, earlier: Uint8Array[], path: string): Set<string> {
  const wordsIn = (version: Uint8Array): Map<string, unknown> =>
    new Map(
      parsePlan(version, path).entries.map(({ id, fields: { title, detail, touches, verify, allow } }) => [
        id,
        [title, detail, touches, verify, allow],
      ]),
    );
  const versions = earlier.map(wordsIn);
  const now = wordsIn(bytes);
  const isReworded = (id: string): boolean =>
    !versions.some((version) => isDeepStrictEqual(version.get(id), now.get(id)));
  return new Set(versions.flatMap((version) => [...version.keys()]).filter(isReworded));
}

/** Enough to find line ends in any encoding, though a character may be cut in two. */
function roughText(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('latin1').replaceAll('\0', '');
}
