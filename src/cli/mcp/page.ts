export const MAX_REPLY_CHARACTERS = 20_000;

/** Room for the line that says what was left out. */
const NOTE_CHARACTERS = 200;
const PAGE_CHARACTERS = MAX_REPLY_CHARACTERS - NOTE_CHARACTERS;

/** The part of `text` that fits in a reply, with a last line on how to get the rest. With no offset, there is no way to. */
export function pageOf(text: string, offset: number | 'end' | undefined): string {
  if (offset === undefined && text.length > MAX_REPLY_CHARACTERS)
    return `${text.slice(0, endOfPage(text, 0))}\n[The rest is left out.]`;
  if (offset === undefined || (text.length <= MAX_REPLY_CHARACTERS && (offset === 0 || offset === 'end')))
    return text;
  if (offset !== 'end' && offset >= text.length)
    return `[There is nothing at offset ${offset}: the text ends at ${text.length}.]`;

  const start = offset === 'end' ? startOfLastPage(text) : betweenCharacters(text, offset);
  const end = endOfPage(text, start);
  const earlier = start > 0 ? ` For earlier text, pass offset ${Math.max(0, start - PAGE_CHARACTERS)}.` : '';
  const later = end < text.length ? ` For more, pass offset ${end}.` : '';
  return `${text.slice(start, end)}\n[Characters ${start} to ${end} of ${text.length}.${earlier}${later}]`;
}

/** After a whole line, unless that would leave less than half a page. */
function endOfPage(text: string, start: number): number {
  const limit = start + PAGE_CHARACTERS;
  if (limit >= text.length) return text.length;
  const lineEnd = text.lastIndexOf('\n', limit - 1) + 1;
  return lineEnd > limit - PAGE_CHARACTERS / 2 ? lineEnd : betweenCharacters(text, limit);
}

function startOfLastPage(text: string): number {
  const limit = text.length - PAGE_CHARACTERS + 1;
  const lineStart = text.indexOf('\n', limit) + 1;
  return lineStart > 0 && lineStart < limit + PAGE_CHARACTERS / 2
    ? lineStart
    : betweenCharacters(text, limit);
}

/** A model's API refuses a text that holds half of a surrogate pair. */
function betweenCharacters(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}
