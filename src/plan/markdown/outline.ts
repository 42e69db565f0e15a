import { groupBy } from '../../base/group-by.js';
import { MAX_ITEMS } from '../format.js';
import { topLevelBlocks } from './blocks.js';
import { statusOnLine } from './body-status.js';
import { withDetailBullets, withMarkedBullets } from './bullets.js';
import { betterChoice, type Choice } from './choice.js';
import { blankFrontMatterAndInnerFences } from './code.js';
import { bulletBlock, hasFields, headingBlock, type ItemBlock, sectionsHolding } from './item-block.js';
import { isPlaceholder } from './placeholder.js';
import { phasesWithoutItems, sectionsOfSteps, sectionsWithId, withSections } from './section-items.js';
import { isHeading, type Section, sectionFinder, sectionsOf } from './sections.js';
import { type StatusTable, statusTables } from './table/find.js';

export interface Outline extends Choice {
  /** If every item were removed, other bullets or headings would be read as items. */
  hasOtherCandidates: boolean;
  sections: Section[];
  /** Every top-level list entry. */
  bullets: ItemBlock[];
  tables: StatusTable[];
}

const STUB = /\bnot yet planned\b|\bnot planned yet\b|\bno (?:tasks|items|plan) yet\b/i;

/** Decides what the items are: boxes, labelled headings, whole sections, the rows of a table or plain bullets. */
export function outlineOf(lines: string[]): Outline {
  const {
    bullets: spans,
    textLines,
    tables: tableSpans,
  } = topLevelBlocks(blankFrontMatterAndInnerFences(lines));
  const sections = sectionsOf(lines, textLines);
  const sectionAt = sectionFinder(sections);
  const bullets = spans.map((span) => bulletBlock(lines, span, sectionAt(span.start)));
  const tables = statusTables(lines, tableSpans, sections);
  const headings = labelledHeadings(lines, sections);
  const isStub = (): boolean => textLines.some((line) => STUB.test(lines[line] ?? ''));

  const listed = listedItems(lines, bullets, headings, isStub);
  const { shape, blocks, certainty } = betterChoice(lines, sections, tables, listed) ?? listed;
  const all = shape === 'table' ? [] : withWholeSections(lines, sections, { shape, blocks, certainty });
  return {
    shape: shape === 'bullets' && all.every(({ depth }) => depth) ? 'headings' : shape,
    blocks: all.slice(0, MAX_ITEMS + 1),
    certainty,
    hasOtherCandidates: headings.length + bullets.length + tables.length > all.length,
    sections,
    bullets,
    tables,
  };
}

/** The items by the plan's boxes, labels and bullets alone. */
function listedItems(
  lines: string[],
  all: ItemBlock[],
  headings: ItemBlock[],
  isStub: () => boolean,
): Choice {
  const headingLines = new Set(headings.map(({ start }) => start));
  const isStatusOfHeading = ({ section, start }: ItemBlock): boolean =>
    headingLines.has(section?.line ?? -1) && statusOnLine(lines[start] ?? '') !== undefined;
  const entries = all.filter((block) => !isStatusOfHeading(block));
  const tasks = entries.filter(
    (block) =>
      !(block.section?.within.criteria || isPlaceholder(block.text) || block.text === '') ||
      hasFields(lines, block),
  );
  const boxes = tasks.filter(({ box }) => box);
  const allBoxes = entries.filter(({ box }) => box);

  const isNumbered = headings[0]?.label?.kind === 'number';
  const boxesStandAlone =
    boxes.some((box) => hasFields(lines, box)) || (isNumbered && boxes.some(({ label }) => label));
  if (!boxesStandAlone && headingsAreItems(headings, boxes, allBoxes)) {
    const isWeak = isNumbered && !all.some(({ box }) => box);
    return { shape: 'headings', blocks: headings, certainty: isWeak ? 'weak' : 'sure' };
  }
  if (boxes.length > 0) return { shape: 'boxes', blocks: withMarkedBullets(lines, tasks), certainty: 'sure' };
  const labelled = tasks.filter(({ label }) => label?.kind === 'task');
  if (labelled.length > 0) return { shape: 'bullets', blocks: labelled, certainty: 'sure' };
  if (isStub()) return { shape: 'boxes', blocks: [], certainty: 'sure' };
  const plain = withDetailBullets(
    lines,
    tasks.filter(({ section, text }) => !section?.within.notes && !/^\[\d{4}-\d\d-\d\d/.test(text)),
  );
  if (plain.length > 0 && allBoxes.length === 0)
    return { shape: 'bullets', blocks: plain, certainty: 'weak' };
  const isEmptied = allBoxes.some(({ text, section }) => isPlaceholder(text) && !section?.within.criteria);
  return { shape: 'boxes', blocks: [], certainty: isEmptied ? 'sure' : 'weak' };
}

function withWholeSections(lines: string[], sections: Section[], { shape, blocks }: Choice): ItemBlock[] {
  const holders = sectionsHolding(shape === 'bullets' ? [] : blocks);
  const whole = withSections(lines, blocks, [
    ...sectionsWithId(lines, sections).filter((section) => !holders.has(section)),
    ...(shape === 'boxes' ? sectionsOfSteps(lines, sections, blocks) : []),
  ]);
  // spec-kit's last phases may be instructions for the reader.
  const isSpecKit = blocks.some(({ label }) => label?.kind === 'serial');
  return isSpecKit ? whole : withSections(lines, whole, phasesWithoutItems(lines, sections, whole));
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
  const isNumbered = headings[0]?.label?.kind === 'number';
  const below = allBoxes.flatMap(headingOver);
  const elsewhere = taskBoxes.filter(
    (block) => headingOver(block).length === 0 && (isNumbered || !block.section?.within.checklist),
  );
  const isHistory = ({ box, section }: ItemBlock): boolean =>
    box?.isDone === true && section?.within.completed !== undefined;
  if (!isNumbered && below.length === 0 && elsewhere.every(isHistory)) return true;
  if (elsewhere.length > below.length) return false;
  if (!isNumbered || allBoxes.length === 0) return true;
  return taskBoxes.length === 0
    ? !allBoxes.some(({ text }) => isPlaceholder(text))
    : headings.length > 1 && new Set(below).size * 2 >= headings.length;
}

/** The labelled headings of one depth. Named labels outrank bare numbers, which chapters have too. */
function labelledHeadings(lines: string[], sections: Section[]): ItemBlock[] {
  const labelled = sections
    .filter((section) => isHeading(lines, section))
    .map((section) => headingBlock(lines, section))
    .filter(({ label }) => label);
  const named = labelled.filter(({ label }) => label?.kind !== 'number');
  const byDepth = [...groupBy(named.length > 0 ? named : labelled, ({ depth }) => depth).values()];
  return byDepth.sort((a, b) => b.length - a.length)[0] ?? [];
}
