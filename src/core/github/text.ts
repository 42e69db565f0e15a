import { stripControlCodes } from '../../base/text.js';

/** A keyword by which GitHub closes the issue that is named next. A report has backslashes before its markup. */
const CLOSING_KEYWORD =
  /(?<![a-z\d])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[\s:]*(?=(?:[\w.-]+\/[\w.-]+)?\\?#\d|GH-\d|https?\\?:\/\/\S+\/(?:issues|pull)\/\d)/gi;
/** Not the host of an address, as in `<name[bot]@example.com>`. */
const MENTION = /(?<![A-Za-z\d`])@(?![\w.-]+\.[a-z]+>)[A-Za-z\d][\w-]*(?:\/[\w-]+)?/g;
const MARKER = /(?:^|\n)<!-- supervise (\S+) -->\s*$/;
const ZERO_WIDTH_SPACE = '\u200b';

/** `Fixes #7` becomes `Fixes issue #7`, which reads the same and closes nothing. */
export function withoutClosings(text: string): string {
  return text.replace(CLOSING_KEYWORD, (keyword) => `${keyword.trimEnd()} issue `);
}

/** Markdown that closes no issue and notifies nobody. */
export function inertMarkdown(text: string): string {
  return withoutClosings(text).replace(/(?<![A-Za-z\d])@(?=[A-Za-z\d])/g, `@${ZERO_WIDTH_SPACE}`);
}

/** A commit message that closes `issue` and no other, and mentions nobody. Its last paragraph holds the trailers. */
export function closingMessage(message: string, issue: string | undefined): string {
  const inert = withoutClosings(message).replace(MENTION, '`$&`');
  const trailers = inert.lastIndexOf('\n\n');
  return issue === undefined
    ? inert
    : `${inert.slice(0, trailers)}\n\nCloses ${issue}${inert.slice(trailers)}`;
}

/** A code block whose fence is longer than any in the text, so that the text cannot leave it. */
export function codeBlock(text: string, maxCharacters: number): string {
  const characters = [...stripControlCodes(text).trim()];
  const body = characters.slice(0, maxCharacters).join('') + (characters.length > maxCharacters ? '…' : '');
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${body}\n${fence}`;
}

/** The hidden last line by which the fleet knows a comment as its own, whoever it posts as. */
export function withMarker(body: string, key: string): string {
  return `${body}\n\n<!-- supervise ${key} -->`;
}

export function markerOf(body: string): string | undefined {
  return MARKER.exec(body)?.[1];
}

export function withoutMarker(body: string): string {
  return body.replace(MARKER, '').trim();
}
