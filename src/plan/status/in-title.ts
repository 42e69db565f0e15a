import { DONE_SIGN, OPEN_SIGN, onlyStatus, type Status, statusOf } from './status.js';

const MAX_CHARACTERS = 1000;
const BREAK = new RegExp(`[()（）[\\]【】:：|]|\\s[-–—]+\\s|—|\\*\\*|(?=${DONE_SIGN})`, 'u');
const HAS_OPEN_SIGN = new RegExp(`${OPEN_SIGN}|^\\W*(?:TODO|FIXME|WIP)\\b(?!\\.)`, 'u');
const HAS_DONE_SIGN = new RegExp(`^${DONE_SIGN}`, 'u');
/** What may follow a done word: a date, or where and by whom. "Done when…" and "Fixed width" are no status. */
const CIRCUMSTANCE =
  /^[*_`~\])]*\s*(?:$|[(（,.;:：!–—#@\d✅✔✓]|-\s|(?:in|on|by|via|at|as of|with|and)\s|\p{L}{1,3}\s\S*\d)/iu;
const CONDITION = /^[\s*_:：?]*(?:when|if|once|means|criteria|no|false)\b/i;

/** Whether a sign, or a word that punctuation sets apart, says that this is open: "Parser (in progress)". */
export function titleSaysOpen(title: string): boolean {
  const text = withoutCodeSpans(title);
  return (
    HAS_OPEN_SIGN.test(text) ||
    text.split(BREAK).some((part) => {
      const status = onlyStatus(part);
      return status?.state === 'open' && status.language !== undefined;
    })
  );
}

/** The same for done, after the title's own words: "Parser ✅ Done", "Parser (completed in March)". */
export function titleSaysDone(title: string): boolean {
  const text = withoutCodeSpans(title);
  const [first = '', ...parts] = text.split(BREAK);
  const isMark = (part: string, at: number): boolean => {
    if (HAS_DONE_SIGN.test(part))
      return onlyStatus(part)?.state === 'done' || doneStatement(part) !== undefined;
    // In "Task 3: Complete" the word is the title, and in "Width (fixed)" a part of it.
    const hasTitle =
      (at > 0 || !/\d\W*$/.test(first)) && /\p{L}/u.test([first, ...parts.slice(0, at)].join(''));
    const word = doneStatement(part)?.word;
    return (
      hasTitle &&
      word !== undefined &&
      (!/^(?:fixed|closed|merged)$/i.test(word) || word === word.toUpperCase())
    );
  };
  return parts.some(isMark) && !titleSaysOpen(title);
}

/** The status of text that only says that the work is done, and perhaps when or where: "Done in 4f2a1c". */
export function doneStatement(text: string): Status | undefined {
  const status = statusOf(text);
  if (status?.state !== 'done' || !status.language) return undefined;
  const rest = text.slice(status.end, MAX_CHARACTERS);
  // "Complete with tests" is an instruction.
  const isVerb = /^[Cc]omplete$/.test(text.slice(status.start, status.end)) && /^\s+[\p{L}\d]/u.test(rest);
  return CIRCUMSTANCE.test(rest) && !CONDITION.test(rest) && !isVerb ? status : undefined;
}

function withoutCodeSpans(title: string): string {
  return title.length > MAX_CHARACTERS ? '' : title.replace(/(`+).*\1/g, 'code');
}
