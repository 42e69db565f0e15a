import { stripControlCodes } from '../../../base/text.js';
import { type Inline, inlinesOf, type Text } from '../document.js';
import { flat, formatShare } from '../format.js';

/** Only what could be read as markup is escaped, because this is read in a terminal too. */
const MARKUP = new RegExp(
  [
    /[\\`*[\]<>|~#@]/,
    /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u, // inside a word, it is no emphasis
    /&(?=#?\w+;)/, // an entity
    /\$(?!\d)/, // a formula
    /:(?=\/\/)|(?<=www)\./, // a bare link
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);

const LIST_OR_RULE = /^(\d*)((?<=^)[-+]|(?<=\d)[.)](?= |$))/;

/** Safe as a paragraph, a heading or a table's cell. */
export function line(text: Text): string {
  return inlinesOf(text).map(inline).join('').trim().replace(LIST_OR_RULE, '$1\\$2');
}

export function escaped(text: string): string {
  return flat(text).replace(MARKUP, '\\$&');
}

/** The fence is longer than any in the text, so the text cannot close it. */
export function fenced(text: string, language: string): string {
  const body = stripControlCodes(text).trimEnd();
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

function inline(part: Inline): string {
  if (typeof part === 'string') return escaped(part);
  if ('share' in part) return escaped(formatShare(part.share));
  // Renderers disagree on a pipe in a table's code span, and a backtick would end the span.
  return /^[^`|]+$/.test(flat(part.code)) ? `\`${flat(part.code)}\`` : escaped(part.code);
}
