import { groupBy } from '../../base/group-by.js';
import { isBlank } from '../text-edits.js';
import { statusOnLine, statusValue } from './body-status.js';
import { boxOf } from './box.js';
import { withoutCode } from './code.js';
import { hasFields, type ItemBlock, sectionBlock, sectionsHolding, writtenId } from './item-block.js';
import { isPhaseWord, isTaskWord, ordinalOf } from './ordinals.js';
import { isPlaceholder } from './placeholder.js';
import { isHeading, type Section } from './sections.js';

// The cases in which a whole section is one item, though it has no label such as "Task 3".

const COMMIT_STEP =
  /^[\s*`]*(?:step \d+\W+)?(?:git (?:add|commit)\b|commit(?: (?:the |all |your )?(?:changes|work)| and push)?[\s*`.]*(?:$|[:("]|with message))/i;

/** The outermost phases, if the plan has several. */
export function phasesOf(lines: string[], sections: Section[]): Section[] {
  const phases = sections.filter(
    (section) =>
      section.within.phase === section && !section.parent?.within.phase && isHeading(lines, section),
  );
  const named = phases.filter(({ ordinal }) => isPhaseWord(ordinal));
  return [named, phases].find(({ length }) => length > 1) ?? [];
}

/** Whether the plain bullets in these phases describe them, and are not each a piece of work. */
export function bulletsAreDetail(lines: string[], phases: Section[], bullets: ItemBlock[]): boolean {
  const lists = new Set(
    bullets.flatMap(({ section }) => (section && !isHeading(lines, section) ? section : [])),
  );
  const listsByPhase = groupBy([...lists], ({ within }) => within.phase);
  return phases.some(
    (phase) =>
      isTaskWord(phase.ordinal) || hasOwnStatus(lines, phase) || (listsByPhase.get(phase)?.length ?? 0) > 1,
  );
}

/** Neighbouring sections of which most have a status line. */
export function sectionsWithStatus(lines: string[], sections: Section[]): Section[] {
  const candidates = sections.filter(
    (section) =>
      !section.isTitle &&
      !section.within.notes &&
      !section.within.criteria &&
      !/status/i.test(section.text) &&
      isHeading(lines, section),
  );
  const groups = [...groupBy(candidates, ({ parent }) => parent).values()].filter((group) => {
    const stated = group.filter((section) => hasOwnStatus(lines, section));
    return group.length > 1 && stated.length * 2 >= group.length;
  });
  return outermost(groups.flat());
}

/** Sections whose boxes are the steps of one piece of work: they end in a commit, or are only its status. */
export function sectionsOfSteps(lines: string[], sections: Section[], boxes: ItemBlock[]): Section[] {
  const parents = new Set(
    sections.filter((section) => isHeading(lines, section)).map(({ parent }) => parent),
  );
  return [...groupBy(boxes, ({ section }) => headingOver(lines, section))].flatMap(([section, steps]) => {
    if (!section || section.isTitle || parents.has(section)) return [];
    if (steps.some((step) => step.label || hasFields(lines, step))) return [];
    const commit = steps.findIndex(isCommitStep);
    const isStatus = steps.length === 1 && /^[*_]*(?:done|completed?)[*_.]*$/i.test(steps[0]?.text ?? '');
    const areNumbered =
      isTaskWord(section.ordinal) && steps.every(({ text }) => ordinalOf(text, 'item')?.word);
    return (commit > 0 && commit === steps.length - 1) || isStatus || areNumbered ? section : [];
  });
}

export function isCommitStep({ text }: ItemBlock): boolean {
  return COMMIT_STEP.test(text.slice(0, 200));
}

/** Phases that have text and no item, beside phases that have items. */
export function phasesWithoutItems(lines: string[], sections: Section[], blocks: ItemBlock[]): Section[] {
  const holders = sectionsHolding(
    blocks.map(({ section, ownSection }) => ({ section: ownSection ?? section })),
  );
  // Chapters are numbered too. A numbered section is a phase only if items carry its number, as "2.1" does.
  const numbering = blocks.flatMap(({ label, section }) => {
    const numbered = section?.within.numbered;
    return numbered && label?.name.startsWith(`${numbered.ordinal?.number}.`) ? numbered : [];
  });
  const seriesOf = ({ parent, depth, ordinal }: Section): string =>
    `${parent?.line} ${depth} ${ordinal?.word}`;
  const series = new Set(
    [...numbering, ...[...holders].filter((section) => section.within.phase === section)].map(seriesOf),
  );
  const starts = new Set(blocks.map(({ start }) => start));
  return sections.filter(
    (section) =>
      section.ordinal &&
      series.has(seriesOf(section)) &&
      !holders.has(section) &&
      !starts.has(section.line) &&
      !section.within.criteria &&
      !section.within.notes &&
      isHeading(lines, section) &&
      describesWork(lines.slice(section.line + 1, section.end)),
  );
}

/** Headings with an `id` field right below. A section that was added or rewritten as an item has one. */
export function sectionsWithId(lines: string[], sections: Section[]): Section[] {
  return sections.filter((section) => writtenId(lines, section) && isHeading(lines, section));
}

/** The blocks, with these sections in place of any that lie in them. */
export function withSections(lines: string[], blocks: ItemBlock[], sections: Section[]): ItemBlock[] {
  if (sections.length === 0) return blocks;
  const all = [...blocks, ...sections.map((section) => sectionBlock(lines, section))];
  const kept: ItemBlock[] = [];
  for (const block of all.sort((a, b) => a.start - b.start))
    if (block.start >= (kept.at(-1)?.end ?? 0)) kept.push(block);
  return kept;
}

export function describesWork(body: string[]): boolean {
  const text = body.filter((line) => /[\p{L}\p{N}]/u.test(line) && !/^#{1,6}\s/.test(line));
  return (
    text.length > 0 &&
    !withoutCode(text).some((line) => boxOf(line) || /^None\.$/.test(line)) &&
    !text.every(isPlaceholder)
  );
}

function hasOwnStatus(lines: string[], { line, end }: Section): boolean {
  let stop = line + 1;
  while (stop < end && !/^#{1,6}\s/.test(lines[stop] ?? '')) stop++;
  const own = withoutCode(lines.slice(line + 1, stop)).filter((text) => !isBlank(text));
  return (
    statusOnLine(own[0] ?? '') !== undefined ||
    own.some((text) => /^\S/.test(text) && statusValue(text) !== undefined)
  );
}

function headingOver(lines: string[], section: Section | undefined): Section | undefined {
  return !section || isHeading(lines, section) ? section : headingOver(lines, section.parent);
}

function outermost(sections: Section[]): Section[] {
  const kept: Section[] = [];
  for (const section of sections.toSorted((a, b) => a.line - b.line))
    if (section.line >= (kept.at(-1)?.end ?? 0)) kept.push(section);
  return kept;
}
