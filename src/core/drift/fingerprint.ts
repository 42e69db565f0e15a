import { escapeRegExp } from '../../base/text.js';
import type { Failure } from '../attempts/outcome.js';

const MAX_FINGERPRINT_CHARACTERS = 600;

/**
 * Equal for failures of the same tests, or that differ only in paths, numbers, times and the item's own name.
 * Undefined for one with no output: that several commands exit 1 says nothing of a common cause.
 */
export function failureFingerprint(
  { reason, evidence = '' }: Failure,
  item: string,
  tests?: readonly string[],
): string | undefined {
  if (tests) return `tests ${checksum(tests.toSorted().join('\n'))}`;
  const lines = outputLines(evidence);
  if (lines.length === 0) return undefined;
  const errors = lines.filter((line) => ERROR.test(line));
  const ownName = new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegExp(item)}(?![\\p{L}\\p{N}])`, 'gu');
  const normalised = (errors.length > 0 ? errors : lines).map((line) =>
    line
      .replace(/\S*[\w.]\/\S+|\/[\w.]\S*|\b[\w-]+\.[a-z]{1,4}(?=[:(]\d)/gi, 'PATH')
      .replace(ownName, 'ITEM')
      .replace(/\b[0-9a-f]{7,}\b|\d+(?:[.,:]\d+)*\s?(?:[mµn]?s\b)?/gi, 'N')
      .replace(/\s+/g, ' '),
  );
  const whole = [reason.replace(/\d+/g, 'N'), ...new Set(normalised)].join('\n');
  return whole.length > MAX_FINGERPRINT_CHARACTERS ? `${whole.length} ${checksum(whole)}` : whole;
}

/** The line that says best what went wrong. */
export function headline({ reason, evidence = '' }: Failure): string {
  const lines = outputLines(evidence);
  return lines.find((line) => ERROR.test(line)) ?? lines.at(-1) ?? reason;
}

const ERROR = /error|fail|cannot|can't|not found|undefined|exception|panic|missing|denied|refused/i;

/** FNV-1a. Cutting a long failure short instead would make all those alike that start alike. */
export function checksum(text: string): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}

function outputLines(evidence: string): string[] {
  const lines = evidence.split('\n').map((line) => line.trim());
  return lines.filter(
    (line) => /\p{L}/u.test(line) && !line.startsWith('$ ') && !line.startsWith('supervise: '),
  );
}
