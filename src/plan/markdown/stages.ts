import { inSeries, type Ordinal, ordinalOf } from './ordinals.js';
import type { Section } from './sections.js';
import type { MarkdownTask } from './task.js';

/** What an item's place in the file says about when it runs. */
export interface Placement {
  section?: Section;
  ordinal?: Ordinal;
  /** It says what it depends on, if only "None", so its number does not decide. */
  hasDependencies: boolean;
  isParallel?: boolean;
}

/**
 * A new stage starts at each phase or numbered section, and at each numbered item. Empty if all would share one.
 */
export function impliedStages(placements: Placement[]): number[] {
  const ordinals = inSeries(placements.map(({ ordinal }) => ordinal));
  const groupOf = ({ section }: Placement): Section | undefined =>
    section?.within.phase ?? section?.within.numbered;
  let stage = 0;
  const stages = placements.map((placement, at) => {
    const previous = placements[at - 1];
    if (!previous || groupOf(previous) !== groupOf(placement)) return ++stage;
    const isNumbered = ordinals[at] !== undefined || ordinals[at - 1] !== undefined;
    const runsAlongside = placement.hasDependencies || (placement.isParallel && previous.isParallel);
    return isNumbered && !runsAlongside ? ++stage : stage;
  });
  return stage > 1 ? stages : [];
}

export function placementOf({ block, mentions, title }: MarkdownTask): Placement {
  const { label, isInNumberedList, start, ownSection, section } = block;
  const isNumber = label?.kind === 'number' || label?.kind === 'task';
  // Every entry of a numbered list may be written as "1.".
  const number = isNumber ? label.name : isInNumberedList ? `line ${start}` : undefined;
  // A code such as "US-002" names an item, and says nothing of its turn.
  const written = label || ownSection ? undefined : ordinalOf(title, 'item');
  return {
    section: ownSection ?? section,
    ordinal: number === undefined ? written : { word: '', number, end: 0 },
    hasDependencies: mentions.some(({ parts }) => parts.every(({ ids }) => ids)),
    isParallel: /^[[(]P[\])]/.test(title),
  };
}
