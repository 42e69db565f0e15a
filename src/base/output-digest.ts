import { plural, stripControlCodes } from './text.js';

const ERROR_LINE =
  /error\b|\berr!|\bfail|\bfatal\b|\bpanic|exception\b|\btraceback\b|^\s*not ok\b|^E {2}|[✖✗×●]/i;
/** Lines that only mention a failure: a test that passed, or a count of none. */
const HARMLESS_LINE = /^\s*(?:ok\b|[✔✓]|# Subtest:|[#ℹ] fail 0)|\.\.\. ok$/;
const LINES_BEFORE = 2;
const LINES_AFTER = 10;
const MAX_LINE_CHARACTERS = 300;
const TAIL_SHARE = 0.3;
/** Room for one "… 123 lines left out" and its line end. */
const GAP_CHARACTERS = 32;

/** A failed command's output, cut down to its first errors with their context, and its end. */
export function digestOutput(output: string, maxCharacters = 4000): string {
  const text = stripControlCodes(output).trim();
  if (text.length <= maxCharacters) return text;

  const lines = text.split('\n');
  const lineAt = (index: number): string => clip(lines[index] ?? '', MAX_LINE_CHARACTERS);
  const kept = new Set<number>();
  let used = GAP_CHARACTERS;
  const keep = (index: number, budget: number): boolean => {
    if (kept.has(index)) return true;
    const opensGap = !kept.has(index - 1) && !kept.has(index + 1);
    const size = lineAt(index).length + 1 + (opensGap ? GAP_CHARACTERS : 0);
    if (used + size > budget) return false;
    kept.add(index);
    used += size;
    return true;
  };
  const keepTail = (budget: number): void => {
    for (let index = lines.length - 1; index >= 0 && keep(index, budget); index--);
  };

  keepTail(maxCharacters * TAIL_SHARE);
  for (const index of linesAroundErrors(lines)) if (!keep(index, maxCharacters)) break;
  keepTail(maxCharacters);
  if (kept.size === 0) return clip(lines.at(-1) ?? '', maxCharacters);

  const indexes = [...kept].sort((a, b) => a - b);
  return indexes
    .map((index, position) => {
      const skipped = index - (indexes[position - 1] ?? -1) - 1;
      return skipped > 0 ? `… ${plural(skipped, 'line')} left out\n${lineAt(index)}` : lineAt(index);
    })
    .join('\n');
}

/** The first errors come first: later ones tend to follow from them. */
function* linesAroundErrors(lines: string[]): Generator<number> {
  const seen = new Set<string>();
  for (const [index, line] of lines.entries()) {
    if (!ERROR_LINE.test(line) || HARMLESS_LINE.test(line) || seen.has(line)) continue;
    seen.add(line);
    const last = Math.min(lines.length - 1, index + LINES_AFTER);
    for (let near = Math.max(0, index - LINES_BEFORE); near <= last; near++) yield near;
  }
}

/** Keeps both ends, and no half of a surrogate pair. */
function clip(line: string, maxCharacters: number): string {
  if (line.length <= maxCharacters) return line;
  const half = Math.floor((maxCharacters - 1) / 2);
  if (half < 1) return '';
  return `${line.slice(0, half)}…${line.slice(-half)}`.replace(/\p{Surrogate}/gu, '');
}
