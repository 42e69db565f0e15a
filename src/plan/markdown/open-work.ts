import { lineWarnings } from '../line-warnings.js';
import { titleSaysOpen } from '../status/in-title.js';
import { LOOSE_OPEN_SIGN, OPEN_SIGN, onlyStatus, statusOf } from '../status/status.js';
import type { LineRange } from '../text-edits.js';
import { statusValue } from './body-status.js';
import { boxOf, wordBoxOf } from './box.js';
import { blankFrontMatterAndInnerFences, withoutCode } from './code.js';
import { marksIn } from './marks.js';
import { isPhaseWord, isTaskWord } from './ordinals.js';
import type { Outline } from './outline.js';
import { isPlaceholder } from './placeholder.js';
import type { Section } from './sections.js';
import { cellsOf } from './table/cells.js';
import { rowsBySection } from './table/links.js';
import { labelOf } from './title.js';

/** The lines of an item. */
export interface ItemLines extends LineRange {
  isDone: boolean;
}

/** A box that Markdown would not show as one counts too: quoted, without a bullet, or with spaces missing. */
const LIKE_A_BOX =
  /^[\s>]*(?:(?:[-*+•]|\d+[.)])\s*)*\[(?: ?[^\p{L}\p{N}\]]\ufe0f?| ?[xX]|) ?\](?![([:])(?!\s*$)|^[\s>]*[-*+]\s*\[ \]/u;
const TICKED = /^[^[]*\[ ?[xX✅✔✓☑√]/u;
const LEAD = /^[\s>]*(?:(?:[-*+•]|\d+[.)]|#{1,6})\s+)?/;
const LEADING_SIGN = new RegExp(`^\\W{0,2}${OPEN_SIGN}|^\\W{0,2}(?:TODO|FIXME)\\b(?!\\.)`, 'u');
const LOOSE_SIGN = new RegExp(`^${LOOSE_OPEN_SIGN}`, 'u');
/** A bullet such as "**Result:** no findings". */
const REMARK = /^[*_]{0,2}\p{L}{1,16}[*_]{0,2}[:：]/u;
const MAX_CHARACTERS = 1000;

/**
 * Names each line that looks like open work and will not be worked, because it is in no item or in a done one.
 * It looks at lines and not at structure, so that it finds what any reader missed.
 */
export function openWorkWarnings(
  lines: string[],
  outline: Outline,
  items: ItemLines[],
  path: string,
): string[] {
  const owners = new Array<ItemLines | undefined>(lines.length).fill(undefined);
  for (const item of items) owners.fill(item, item.start, item.end);
  const prose = withoutCode(blankFrontMatterAndInnerFences(lines));
  const { summaries, criteria, suspects } = linesByRole(lines, outline, owners);

  const leftOut: number[] = [];
  const stray: number[] = [];
  const inDone: number[] = [];
  for (const [at, whole] of lines.entries()) {
    const owner = owners[at];
    if (whole === '' || (owner && (!owner.isDone || owner.start === at)) || summaries.has(at)) continue;
    const line = whole.slice(0, MAX_CHARACTERS);
    const isOpenBox = LIKE_A_BOX.test(line) && !TICKED.test(line);
    const isIgnored = prose[at] === '' || isPlaceholder(line.slice(boxOf(line)?.end));
    if (owner) {
      if (!isIgnored && !boxOf(line)?.isStarred && (isOpenBox || looksOpen(line))) inDone.push(at);
    } else if (isIgnored || criteria[at]) {
      if (isOpenBox && /^[\s>]*[^\s>[]/.test(line)) leftOut.push(at);
      else if (!isIgnored && looksOpen(line)) stray.push(at);
    } else if (isOpenBox || suspects.has(at) || looksOpen(line)) stray.push(at);
  }
  return [
    ...lineWarnings(lines, stray, 'looks like open work, but is in no item. It will not be worked.', path),
    ...lineWarnings(lines, inDone, 'looks open, but its item is marked done. It counts as done.', path, 1),
    ...lineWarnings(
      lines,
      leftOut,
      'is not an item. Boxes in code, comments and lists of criteria are left out, as are placeholders.',
      path,
      1,
    ),
  ];
}

function looksOpen(line: string): boolean {
  if (boxOf(line)?.isDone) return false;
  if (/^\s*\|/.test(line) || line.split('|').length > 2) {
    return cellsOf(line).some(({ text }) => {
      const status = onlyStatus(text);
      return (
        LEADING_SIGN.test(text) ||
        text === '[ ]' ||
        (status?.state === 'open' && status.language !== undefined)
      );
    });
  }
  const value = statusValue(line);
  if (value !== undefined) return statusOf(value)?.state === 'open';
  const lead = LEAD.exec(line)?.[0] ?? '';
  const text = line.slice(lead.length);
  if (!/[^\s>]/.test(lead)) return LEADING_SIGN.test(text) && !onlyStatus(text);
  if (text.endsWith('[DONE]') || onlyStatus(text)) return false;
  return titleSaysOpen(text) || (wordBoxOf(line) !== undefined && !text.startsWith('[P]'));
}

/** What the outline adds to a line's own look. */
function linesByRole(
  lines: string[],
  { sections, bullets, tables, shape }: Outline,
  owners: (ItemLines | undefined)[],
): { summaries: Set<number>; criteria: boolean[]; suspects: Set<number> } {
  const itemsIn = itemCounter(owners);
  const rows = [...rowsBySection(tables, sections)];
  const hasOpenItem = (section: Section): boolean => itemsIn(section, 'open') > 0;
  // A heading, status line or row that is about open items is no work of its own.
  const summaries = new Set([
    ...rows.flatMap(([section, row]) => (hasOpenItem(section) ? row.line : [])),
    ...tables.map(({ start }) => start),
  ]);
  const criteria = lines.map(() => false);
  const suspects = new Set<number>();
  const sayWhetherOpen = (start: number, end: number): void => {
    for (let at = start; at < end; at++)
      if (statusValue(lines[at] ?? '') !== undefined && !owners[at]) summaries.add(at);
  };
  if (owners.some((owner) => owner && !owner.isDone)) sayWhetherOpen(0, sections[0]?.line ?? lines.length);
  for (const [at, section] of sections.entries()) {
    const ownEnd = sections[at + 1]?.line ?? lines.length;
    if (section.within.criteria || section.within.checklist) criteria.fill(true, section.line, ownEnd);
    if (hasOpenItem(section)) {
      summaries.add(section.line);
      sayWhetherOpen(section.line, ownEnd);
    } else if (itemsIn(section, 'all') === 0 && isNamedAsWork(section)) suspects.add(section.line);
  }

  for (const { rows: all } of tables)
    for (const { line, status } of all) if ((status?.state ?? 'open') === 'open') suspects.add(line);
  for (const [at, { start, end, text, section }] of bullets.entries()) {
    if (
      section?.within.completed ||
      marksIn(text).isDone ||
      /^\[/.test(text) ||
      TICKED.test(lines[start] ?? '')
    )
      continue;
    const isAmongItems = [
      bullets[at - 1]?.end === start && owners[start - 1],
      bullets[at + 1]?.start === end && owners[end],
    ].some(Boolean);
    const isRemark = REMARK.test(text);
    const isListedAsWork =
      section !== undefined &&
      section.within.work === section &&
      itemsIn(section.within.phase ?? section, 'all') === 0;
    if (
      (shape === 'boxes' && isAmongItems && !isRemark) ||
      isListedAsWork ||
      labelOf(text)?.kind === 'task' ||
      isCrossedAmongChecks(at)
    )
      suspects.add(start);
  }
  return { summaries, criteria, suspects };

  function isCrossedAmongChecks(at: number): boolean {
    const { text = '', section } = bullets[at] ?? {};
    const isList = [bullets[at - 1], bullets[at + 1]].some(
      (other) =>
        other && other.section === section && (marksIn(other.text).isDone || suspects.has(other.start)),
    );
    return LOOSE_SIGN.test(text) && isList;
  }
}

/** A phase or a labelled task that isn't marked as finished or optional. */
function isNamedAsWork({ text, ordinal, within, isTitle }: Section): boolean {
  const kind = labelOf(text)?.kind;
  const isWork = isPhaseWord(ordinal) || isTaskWord(ordinal) || kind === 'task' || kind === 'code';
  return isWork && !isTitle && !within.completed && !within.optional;
}

/** Counts the lines of a section that are in items, in constant time. */
function itemCounter(owners: (ItemLines | undefined)[]): (section: Section, which: 'all' | 'open') => number {
  const before = { all: [0], open: [0] };
  for (const [at, owner] of owners.entries()) {
    before.all.push((before.all[at] ?? 0) + Number(owner !== undefined));
    before.open.push((before.open[at] ?? 0) + Number(owner?.isDone === false));
  }
  return ({ line, end }, which) => (before[which][end] ?? 0) - (before[which][line] ?? 0);
}
