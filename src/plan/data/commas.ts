import type { TextEdit } from '../format.js';
import type { OffsetRange, OffsetText } from './offset-text.js';

const UP_TO_COMMA = /\s*(?:(?:(?:\/\/|#).*\n|\/\*[^*]*\*+(?:[^/*][^*]*\*+)*\/)\s*)*,/y;
const REST_OF_LINE = /[ \t]*,?[ \t]*(?:(?:\/\/|#).*)?(?=\n)/y;

/** Adds members to a comma-separated list that has some, laid out like its `last` one. */
export function addMembers(source: OffsetText, last: OffsetRange, members: string[]): TextEdit[] {
  if (members.length === 0) return [];
  const space = source.text.slice(source.beforeSpace(last.start), last.start);
  const rest = space.includes('\n') ? source.matchAt(last.end, REST_OF_LINE) : undefined;
  if (rest === undefined)
    return [source.insert(last.end, members.map((member) => `,${space && ' '}${member}`).join(''))];
  const lineStart = `\n${source.indentAt(last.start)}`;
  const text = members.map((member) => lineStart + member.replaceAll('\n', lineStart)).join(',');
  // A comment at the end of the line stays with the member that it is about.
  if (rest.trimStart().startsWith(',')) return [source.insert(last.end + rest.length, `${text},`)];
  return [source.insert(last.end, ','), source.insert(last.end + rest.length, text)];
}

/** Takes members out of a comma-separated list. Comments between members stay. */
export function removeMembers(
  source: OffsetText,
  members: OffsetRange[],
  isGone: (at: number) => boolean,
): TextEdit[] {
  const commas = members.map(({ end }) => {
    const found = source.matchAt(end, UP_TO_COMMA);
    return found === undefined ? undefined : { start: end + found.length - 1, end: end + found.length };
  });
  const firstKept = members.findIndex((_, at) => !isGone(at));
  const ranges = members.flatMap(({ start, end }, at): OffsetRange[] => {
    if (!isGone(at)) return [];
    const comma = commas[at];
    const before = source.beforeSpace(start);
    const startsLine = source.text.slice(before, start).includes('\n');
    const takesSpaceBefore = startsLine
      ? source.matchAt(end, /[ \t]*,?[ \t]*\n/y) !== undefined
      : firstKept !== -1 && firstKept < at;
    const spaceAfter = comma && !takesSpaceBefore ? (source.matchAt(comma.end, / */y)?.length ?? 0) : 0;
    return [
      { start: takesSpaceBefore ? before : start, end },
      ...(comma ? [{ ...comma, end: comma.end + spaceAfter }] : []),
    ];
  });
  const dangling = commas.at(-1) ? undefined : commas.findLast((_, at) => !isGone(at));
  return [...ranges, ...(dangling ? [dangling] : [])].map((range) => source.replace(range, ''));
}
