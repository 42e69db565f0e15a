// biome-ignore-all lint/suspicious/noControlCharactersInRegex: removing them is this file's job

const ESCAPE_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Outside text without what a terminal would obey. Line ends and tabs stay. */
export function stripControlCodes(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(/\r\n?/g, '\n').replace(CONTROL, '');
}

/** Text without control codes, on one line, cut to `maxCharacters` with an ellipsis. */
export function oneLine(text: string, maxCharacters = 200): string {
  const characters = [...stripControlCodes(text).replace(/\s+/g, ' ').trim()];
  return characters.length <= maxCharacters
    ? characters.join('')
    : `${characters.slice(0, maxCharacters - 1).join('')}…`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** One word for `sh`, whatever it holds. */
export function shellQuote(word: string): string {
  return /^[\p{L}\p{N}_@%+:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** `850ms`, `42s`, `3m05s`, `2h10m`. */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const seconds = Math.floor(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  const part = (count: number, unit: string): string =>
    count === 0 ? '' : `${String(count).padStart(2, '0')}${unit}`;
  return minutes < 60
    ? `${minutes}m${part(seconds % 60, 's')}`
    : `${Math.floor(minutes / 60)}h${part(minutes % 60, 'm')}`;
}

/** `a, b, c and 4 more`. */
export function listOf(names: readonly string[], most = 3): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** A pattern that matches exactly `text`. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Text without control codes, on one line, however long. */
export function toSingleLine(text: string): string {
  return oneLine(text, Number.POSITIVE_INFINITY);
}

/** One line, cut between words where it can be, with an ellipsis. */
export function cutAtWord(line: string, maxCharacters: number): string {
  const characters = [...line];
  if (characters.length <= maxCharacters) return line;
  const start = characters.slice(0, maxCharacters).join('');
  const space = start.lastIndexOf(' ');
  const kept =
    space > start.length / 2 ? start.slice(0, space) : characters.slice(0, maxCharacters - 1).join('');
  return `${kept.replace(/[\s,;:.]+$/, '')}…`;
}
