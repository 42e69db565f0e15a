import { DONE_SIGN, onlyStatus } from '../status/status.js';

export interface Box {
  /** Where the mark starts, after the bracket. */
  column: number;
  mark: string;
  isDone: boolean;
  /** Kiro's star for "optional". */
  isStarred: boolean;
  /** Where the title starts. */
  end: number;
}

/** All up to the mark, the mark, a star, and the space before a title. `[x](…)` is a link. */
const BRACKETS = /^(\s*(?:[-*+]|\d+[.)]|#{1,6})\s+\[)([^[\]]{0,16})\](?![([])(\\?\*(?=\s))?\s*(?=\S)/;
const PLAIN_MARK = /^ ?(?:[xX ]|[^\p{L}\p{N}\s]\ufe0f?)? ?$/u;
const DONE_MARK = new RegExp(`^ ?(?:[xX√]|${DONE_SIGN}) ?$`, 'u');

/** The box that starts a list entry or heading. Its mark is blank, `x` or any sign. */
export function boxOf(line: string): Box | undefined {
  const box = bracketsOf(line);
  return box && PLAIN_MARK.test(box.mark) ? box : undefined;
}

/** Brackets around a letter or an open status, as in `[w]` and `[WIP]`. Away from other boxes they may be a tag. */
export function wordBoxOf(line: string): Box | undefined {
  const box = bracketsOf(line);
  return box && !box.isDone && (/^\p{L}$/u.test(box.mark) || onlyStatus(box.mark)?.state === 'open')
    ? box
    : undefined;
}

function bracketsOf(line: string): Box | undefined {
  const [lead, beforeMark, mark, star] = BRACKETS.exec(line) ?? [];
  if (!lead || !beforeMark || mark === undefined) return undefined;
  return {
    column: beforeMark.length,
    mark,
    isDone: DONE_MARK.test(mark),
    isStarred: star !== undefined,
    end: lead.length,
  };
}
