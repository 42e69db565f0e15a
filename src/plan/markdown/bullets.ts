import { groupBy } from '../../base/group-by.js';
import { titleSaysOpen } from '../status/in-title.js';
import { LOOSE_OPEN_SIGN, OPEN_SIGN, onlyStatus } from '../status/status.js';
import { statusOnLine } from './body-status.js';
import { wordBoxOf } from './box.js';
import { hasFields, type ItemBlock, withBox } from './item-block.js';
import { marksIn } from './marks.js';
import { ordinalOf } from './ordinals.js';

const LOOSELY_MARKED = new RegExp(`^${LOOSE_OPEN_SIGN}`, 'u');
const SIGNED = new RegExp(`^${OPEN_SIGN}`, 'u');
const LABEL = /^[*_]{0,2}(\p{L}[\p{L} ]{0,24}?)[*_]{0,2} ?[:：]/u;
const DETAIL_LABEL =
  /^(?:acceptance(?: criteri\w+| tests?)?|(?:success|exit) criteria|done when|definition of done|dod|verif(?:y|ication)|validation|expected(?: result)?|outcome|deliverables?|goal|objective|why|rationale|files?|owner|estimate|effort|priority|status|depends on|dependencies|notes?)$/i;

/** The boxes, and the bullets among them that show their state in another way: `- 🚧 Parser`, `- [WIP] Printer`. */
export function withMarkedBullets(lines: string[], bullets: ItemBlock[]): ItemBlock[] {
  const withBoxes = new Set(bullets.filter(({ box }) => box).map(({ section }) => section));
  const withSigns = new Set(bullets.filter(isSignedWork).map(({ section }) => section));
  return bullets.flatMap((block) => {
    const { box, section, text, start } = block;
    if (box) return block;
    const isBesideBoxes = withBoxes.has(section);
    const isWorkSection = section && (section.within.phase === section || section.within.work === section);
    const keepsSign = !isBesideBoxes && !isWorkSection;
    if ((keepsSign && !withSigns.has(section)) || (onlyStatus(text) && !hasFields(lines, block))) return [];
    // "[P]" is spec-kit's tag.
    const wordBox = text.startsWith('[P]') ? undefined : wordBoxOf(lines[start] ?? '');
    if (wordBox) return withBox(block, wordBox);
    if (statusOnLine(text) && !/^(?:DONE|COMPLETED?):/.test(text)) return [];
    const isMarked = marksIn(text).isDone !== undefined || titleSaysOpen(text);
    return isMarked || (isBesideBoxes && LOOSELY_MARKED.test(text))
      ? { ...block, isAmongBoxes: true, keepsSign }
      : [];
  });
}

/** A bullet that starts with an open sign, unless it sums up work that is listed elsewhere. */
function isSignedWork({ text, section }: ItemBlock): boolean {
  const isSummary = section?.within.notes || /status|progress|summary/i.test(section?.text ?? '');
  return (
    SIGNED.test(text) && !isSummary && !onlyStatus(text) && !ordinalOf(marksIn(text).text, 'heading')?.word
  );
}

/** Makes a bullet such as "Acceptance: …" part of the one above it. At the top of a section it describes the section. */
export function withDetailBullets(lines: string[], bullets: ItemBlock[]): ItemBlock[] {
  const closing = closingLabels(bullets);
  const items: ItemBlock[] = [];
  for (const block of bullets) {
    const label = labelOf(block) ?? '';
    const isDetail = DETAIL_LABEL.test(label) || closing.has(label) || onlyStatus(block.text)?.language;
    const above = items.at(-1);
    if (!isDetail || hasFields(lines, block)) items.push({ ...block });
    else if (above && above.section === block.section) above.end = block.end;
  }
  return items;
}

/** In any language: a label that ends two or more sections, on the only bullet there that has one. */
function closingLabels(bullets: ItemBlock[]): Set<string> {
  const labels = [...groupBy(bullets, ({ section }) => section).values()].flatMap((list) => {
    const [last, ...others] = list.map(labelOf).reverse();
    return last && others.length > 0 && !others.some(Boolean) ? last : [];
  });
  return new Set(
    [...groupBy(labels, (label) => label)].flatMap(([label, all]) => (all.length > 1 ? label : [])),
  );
}

function labelOf({ text }: ItemBlock): string | undefined {
  return LABEL.exec(text)?.[1];
}
