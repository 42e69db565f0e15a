import { slug } from '../../core/plan/item.js';
import { isBlank, type LineRange } from '../text-edits.js';
import { type Box, boxOf } from './box.js';
import { marksIn } from './marks.js';
import type { Section } from './sections.js';
import { type Label, labelOf } from './title.js';

/** A bullet or heading that may be an item, with the lines that belong to it. */
export interface ItemBlock extends LineRange {
  /** Its first line, from `column` on: after the bullet, the hashes and the box. */
  text: string;
  column: number;
  box?: Box;
  label?: Label;
  /** Set for a heading. */
  depth?: number;
  isInNumberedList?: boolean;
  /** A bullet with no box, in a plan of boxes. */
  isAmongBoxes?: boolean;
  /** Only its sign makes it an item, so a tick must leave that. */
  keepsSign?: boolean;
  section?: Section;
  /** Set for a whole section that is an item without a label such as "Task 3" to make it one. */
  ownSection?: Section;
}

const OWN_FIELD = /^\s+[-*+]\s+(?:id|after|touches|verify):/;
/** An emoji, a tag or the start of a strike-through before a heading's label. */
const DECORATION = /^(?:\p{Extended_Pictographic}\ufe0f?|\[[^\]]{1,16}\]|~~)\s*/u;

export function bulletBlock(lines: string[], span: LineRange, section: Section | undefined): ItemBlock {
  const line = lines[span.start]?.trimEnd() ?? '';
  const column = /^\s*\S+\s*/.exec(line)?.[0].length ?? 0;
  const text = /^\[[ xX]?\]$/.test(line.slice(column)) ? '' : line.slice(column);
  const isInNumberedList = /^\s*\d/.test(line);
  const block = { ...span, section, isInNumberedList, column, text };
  return withBox(block, boxOf(line));
}

export function headingBlock(
  lines: string[],
  { line, depth, column, text, parent, end }: Section,
): ItemBlock {
  let last = end - 1;
  while (
    last > line &&
    (isBlank(lines[last]) || (/^-{3,}\s*$/.test(lines[last] ?? '') && isBlank(lines[last - 1])))
  )
    last--;
  const block = withBox(
    { start: line, end: last + 1, depth, section: parent, column, text },
    boxOf(lines[line] ?? ''),
  );
  const decorated = block.label ? undefined : labelOf(marksIn(block.text).text.replace(DECORATION, ''));
  return decorated && decorated.kind !== 'number' ? { ...block, label: decorated } : block;
}

/** A section as one item. "Phase 2: Billing" gets the label `phase-2`. */
export function sectionBlock(lines: string[], section: Section): ItemBlock {
  const block = { ...headingBlock(lines, section), ownSection: section };
  const { ordinal } = section;
  const { text } = marksIn(block.text);
  if (block.label || !ordinal?.word || ordinal.end >= text.length) return block;
  const lead = text.slice(0, ordinal.end);
  // The title of an item that was added under another id stays whole.
  if ((writtenId(lines, section) ?? slug(lead)) !== slug(lead)) return block;
  const rest =
    lead.split('**').length === 2 ? text.slice(ordinal.end).replace('**', '') : text.slice(ordinal.end);
  return {
    ...block,
    label: { kind: 'phase', name: slug(lead), isBold: false, lead: lead.replaceAll('**', ''), rest },
  };
}

/** The `id` field right below a heading. */
export function writtenId(lines: string[], { line }: Section): string | undefined {
  return /^[-*+] id: (\S+)$/.exec(lines[line + 1] ?? '')?.[1];
}

export function withBox(block: ItemBlock, box: Box | undefined): ItemBlock {
  if (!box) return { ...block, label: labelOf(marksIn(block.text).text) };
  const text = block.text.slice(box.end - block.column);
  return { ...block, text, column: box.end, box, label: labelOf(text) };
}

export function hasFields(lines: string[], { start, end }: ItemBlock): boolean {
  return lines.slice(start, end).some((line) => OWN_FIELD.test(line));
}

/** Every section that holds one of the blocks, at any depth. */
export function sectionsHolding(blocks: { section?: Section }[]): Set<Section> {
  const holders = new Set<Section>();
  for (const block of blocks)
    for (let over = block.section; over && !holders.has(over); over = over.parent) holders.add(over);
  return holders;
}
