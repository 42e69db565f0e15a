import { escapeRegExp } from '../../base/text.js';
import { DONE_IN_A_FIELD, LANGUAGES, OPEN_IN_A_FIELD, type StatusWords } from './words.js';

export type WorkState = 'done' | 'open' | 'skipped';

/** What a status field, cell or line says. */
export interface Status {
  state: WorkState;
  /** Where the sign and the word are in the text. */
  start: number;
  end: number;
  word?: string;
  /** Unset for a word that is a status only in a field. */
  language?: StatusWords;
  /** The rest of the text says something else, or only a check mark was understood. */
  isDoubtful?: boolean;
}

export const DONE_SIGN = '(?:[✅✔✓☑]\\ufe0f?|:(?:white|heavy)_check_mark:)';
export const OPEN_SIGN =
  '(?:[⬜⬛☐□◻◽🔲🔳🚧⏳⌛🔄🔜⏸🕐]\\ufe0f?|:(?:construction|hourglass|white_large_square):)';
/** These also mark drawbacks, risks and priorities. */
export const LOOSE_OPEN_SIGN = '(?:[❌✗✘⛔🚫🛑❓❗⚠🔴🟠🟡🔵⚪⭕○📋📝🔨🛠🏗]\\ufe0f?|:x:)';
export const FIELD_NAME = anyOf(LANGUAGES.map(({ field }) => field));

const MAX_CHARACTERS = 500;
const MEANINGS = new Map<string, Pick<Status, 'state' | 'language'>>([
  ...OPEN_IN_A_FIELD.split(',').map((word) => [word, { state: 'open' }] as const),
  ...DONE_IN_A_FIELD.split(',').map((word) => [word, { state: 'done' }] as const),
  ...LANGUAGES.flatMap((language) =>
    (['done', 'open', 'skipped'] as const).flatMap((state) =>
      language[state].split(',').map((word) => [word, { state, language }] as const),
    ),
  ),
]);
const SIGN = `(?:${DONE_SIGN}|${OPEN_SIGN}|${LOOSE_OPEN_SIGN}|\\p{Extended_Pictographic}\\ufe0f?|\\[[^\\]\\d]?\\])`;
const LEAD = new RegExp(
  `^((?:[\\s*_\`~(]|\\[(?=[^\\]]{2})|\\d{4}-\\d\\d-\\d\\d)*)(${SIGN})?(?:[\\s*_\`]*(${anyOf([...MEANINGS.keys()])})(?![\\p{L}\\p{N}]))?`,
  'iu',
);
const IS_DONE_SIGN = new RegExp(`^(?:${DONE_SIGN}|\\[(?:x|${DONE_SIGN})\\])$`, 'iu');
const IS_OPEN_SIGN = new RegExp(`^(?:${OPEN_SIGN}|${LOOSE_OPEN_SIGN}|\\[.*\\])$`, 'u');
const HAS_DONE_WORD = wordFinder(LANGUAGES.map(({ done }) => done));
const HAS_OPEN_WORD = wordFinder([...LANGUAGES.map(({ open }) => open), 'not,except,awaiting,still to']);
const HAS_OPEN_SIGN = new RegExp(OPEN_SIGN, 'u');

/** Reads text that stands where a status is expected. Undefined if it isn't understood. */
export function statusOf(value: string): Status | undefined {
  const text = value.slice(0, MAX_CHARACTERS);
  const status = leadingStatus(text);
  if (status?.state !== 'done') return status;
  const rest = text.slice(status.end);
  const offered = rest.split(/[|/]/).slice(1);
  // "Done | Pending" is a choice that nobody has made.
  if (offered.some((choice) => leadingStatus(choice)?.state === 'open'))
    return { ...status, state: 'open', isDoubtful: true };
  const saysOpen = HAS_OPEN_WORD.test(rest) || HAS_OPEN_SIGN.test(rest);
  if (status.word) return { ...status, isDoubtful: saysOpen };
  if (saysOpen) return { ...status, state: 'open', isDoubtful: true };
  return { ...status, isDoubtful: /\p{L}/u.test(rest) && !HAS_DONE_WORD.test(rest) };
}

/** The status that is all of `text`, but for punctuation, numbers and signs. */
export function onlyStatus(text: string): Status | undefined {
  const status = text.length > MAX_CHARACTERS ? undefined : leadingStatus(text);
  return status && !/\p{L}/u.test(text.slice(status.end)) ? status : undefined;
}

function leadingStatus(text: string): Status | undefined {
  const [whole = '', before = '', sign, word] = LEAD.exec(text) ?? [];
  const place = { start: before.length, end: whole.length };
  const meaning = MEANINGS.get(word?.toLowerCase().replace(/[-_]/g, ' ').replace('’', "'") ?? '');
  if (sign?.startsWith('[')) return { ...place, word, state: IS_DONE_SIGN.test(sign) ? 'done' : 'open' };
  if (meaning) return { ...place, ...meaning, word };
  if (sign && IS_DONE_SIGN.test(sign)) return { ...place, state: 'done' };
  if (sign && IS_OPEN_SIGN.test(sign)) return { ...place, state: 'open' };
  const [share, percent] = /^\s*(\d{1,3}) ?%/.exec(text.slice(place.end)) ?? [];
  return share
    ? { ...place, end: place.end + share.length, state: percent === '100' ? 'done' : 'open' }
    : undefined;
}

/** A pattern for the words of these comma-separated lists, longest first. */
function anyOf(lists: string[]): string {
  const words = lists.flatMap((list) => list.split(',')).sort((a, b) => b.length - a.length);
  return `(?:${words.map((word) => escapeRegExp(word).replaceAll(' ', '[ _-]').replace("'", "['’]")).join('|')})`;
}

/** Only scripts that put spaces between words need a boundary. */
function wordFinder(lists: string[]): RegExp {
  return new RegExp(`(?<![a-zà-žа-я])${anyOf(lists)}(?![a-zà-žа-я])`, 'i');
}
