import { groupBy } from '../../base/group-by.js';
import { MAX_ITEMS } from '../format.js';
import { isBlank, type LineRange } from '../text-edits.js';
import { topLevelBlocks } from './blocks.js';
import { blankFrontMatterAndInnerFences } from './code.js';
import { BOX, marksIn } from './marks.js';
import { DEEPEST_HEADING, type Section, sectionFinder, sectionsOf } from './sections.js';
import { type Label, labelOf } from './title.js';

/** A bullet or heading that may be an item, with the lines that belong to it. */
export interface ItemBlock extends LineRange {
  /** Its first line, from `column` on: after the bullet, the hashes and the box. */
  text: string;
  column: number;
  box?: { column: number; mark: string; isStarred: boolean };
  label?: Label;
  /** Set for a heading. */
  depth?: number;
  section?: Section;
}

export interface Outline {
  shape: 'boxes' | 'headings' | 'bullets';
  blocks: ItemBlock[];
  isWeakMatch: boolean;
  /** If every item were removed, other bullets or headings would be read as items. */
  hasOtherCandidates: boolean;
  lastSection?: Section;
}

const PLACEHOLDER =
  /^[(_*]*(?:none(?: yet)?|nothing(?: yet)?|n\/a|tbd|no (?:tasks|items)(?: yet)?|not (?:yet )?planned(?: yet)?)[.)_*]*$/i;
const STUB = /\bnot yet planned\b|\bnot planned yet\b|\bno (?:tasks|items|plan) yet\b/i;
const OWN_FIELD = /^\s+[-*+]\s+(?:id|after|touches|verify):/;

/** Decides what the items are: boxes, labelled headings or plain bullets. */
export function outlineOf(lines: string[]): Outline {
  const { bullets, textLines } = topLevelBlocks(blankFrontMatterAndInnerFences(lines));
  const sections = sectionsOf(lines, textLines);
  const sectionAt = sectionFinder(sections);
  const all = bullets.map((span) => bulletBlock(lines, span, sectionAt(span.start)));
  const hasFields = ({ start, end }: ItemBlock): boolean =>
    lines.slice(start, end).some((line) => OWN_FIELD.test(line));
  const tasks = all.filter(
    (block) =>
      !(block.section?.within.criteria || PLACEHOLDER.test(block.text) || block.text === '') ||
      hasFields(block),
  );
  const boxes = tasks.filter(({ box }) => box);
  const headings = labelledHeadings(lines, sections);
  const outline = (shape: Outline['shape'], blocks: ItemBlock[], isWeakMatch = false): Outline => ({
    shape,
    blocks: blocks.slice(0, MAX_ITEMS + 1),
    isWeakMatch,
    hasOtherCandidates: headings.length + all.length > blocks.length,
    lastSection: sections.at(-1),
  });

  const isNumbered = headings[0]?.label?.kind === 'number';
  const hasAnyBox = all.some(({ box }) => box);
  const boxesStandAlone = boxes.some(hasFields) || (isNumbered && boxes.some(({ label }) => label));
  if (
    !boxesStandAlone &&
    headingsAreItems(
      headings,
      boxes,
      all.filter(({ box }) => box),
    )
  ) {
    return outline('headings', headings, isNumbered && !hasAnyBox);
  }
  if (boxes.length > 0) return outline('boxes', boxes);
  const labelled = tasks.filter(({ label }) => label?.kind === 'task');
  if (labelled.length > 0) return outline('bullets', labelled);
  if (hasAnyBox || textLines.some((line) => STUB.test(lines[line] ?? ''))) return outline('boxes', []);
  const plain = tasks.filter(
    ({ section, text }) => !section?.within.notes && !/^\[\d{4}-\d\d-\d\d/.test(text),
  );
  return plain.length > 0 ? outline('bullets', plain, true) : outline('boxes', []);
}

/** Headings are the items unless the boxes are mostly elsewhere, or under only a few numbered chapters. */
function headingsAreItems(headings: ItemBlock[], taskBoxes: ItemBlock[], allBoxes: ItemBlock[]): boolean {
  const lines = new Set(headings.map(({ start }) => start));
  const headingOver = ({ section }: ItemBlock): number[] => {
    let over = section;
    while (over && !lines.has(over.line)) over = over.parent;
    return over ? [over.line] : [];
  };
  if (headings.length === 0) return false;
  const below = allBoxes.flatMap(headingOver);
  const elsewhere = taskBoxes.length - taskBoxes.flatMap(headingOver).length;
  if (elsewhere > below.length) return false;
  if (headings[0]?.label?.kind !== 'number' || allBoxes.length === 0) return true;
  return taskBoxes.length === 0
    ? !allBoxes.some(({ text }) => PLACEHOLDER.test(text))
    : headings.length > 1 && new Set(below).size * 2 >= headings.length;
}

/** The labelled headings of one depth. Named labels outrank bare numbers, which chapters have too. */
function labelledHeadings(lines: string[], sections: Section[]): ItemBlock[] {
  const labelled = sections
    .filter(({ depth, line }) => depth <= DEEPEST_HEADING && lines[line]?.trimStart().startsWith('#'))
    .map((section) => headingBlock(lines, section))
    .filter(({ label }) => label);
  const named = labelled.filter(({ label }) => label?.kind !== 'number');
  const byDepth = [...groupBy(named.length > 0 ? named : labelled, ({ depth }) => depth).values()];
  return byDepth.sort((a, b) => b.length - a.length)[0] ?? [];
}

function bulletBlock(lines: string[], span: LineRange, section: Section | undefined): ItemBlock {
  const line = lines[span.start]?.trimEnd() ?? '';
  const column = /^\s*\S+\s*/.exec(line)?.[0].length ?? 0;
  const text = /^\[[ xX]?\]$/.test(line.slice(column)) ? '' : line.slice(column);
  return { ...span, section, ...headOf(line, column, text) };
}

function headingBlock(lines: string[], { line, depth, column, text, parent, end }: Section): ItemBlock {
  let last = end - 1;
  while (
    last > line &&
    (isBlank(lines[last]) || (/^-{3,}\s*$/.test(lines[last] ?? '') && isBlank(lines[last - 1])))
  )
    last--;
  return { start: line, end: last + 1, depth, section: parent, ...headOf(lines[line] ?? '', column, text) };
}

function headOf(
  line: string,
  column: number,
  text: string,
): Pick<ItemBlock, 'text' | 'column' | 'box' | 'label'> {
  const [lead, beforeMark, mark, star] = BOX.exec(line) ?? [];
  if (!lead || !beforeMark || !mark) return { text, column, label: labelOf(marksIn(text).text) };
  const title = text.slice(lead.length - column);
  const box = { column: beforeMark.length, mark, isStarred: star !== undefined };
  return { text: title, column: lead.length, box, label: labelOf(title) };
}
