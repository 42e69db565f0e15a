import type { Certainty } from '../format.js';
import { hasFields, type ItemBlock, sectionsHolding } from './item-block.js';
import { isPhaseWord } from './ordinals.js';
import {
  bulletsAreDetail,
  phasesOf,
  sectionsWithId,
  sectionsWithStatus,
  withSections,
} from './section-items.js';
import type { Section } from './sections.js';
import { namesTasks, type StatusRow, type StatusTable } from './table/find.js';
import { rowsBySection } from './table/links.js';
import { rowName } from './table/row-name.js';

/** What a plan's items are. */
export interface Choice {
  /** With `table` the items are the rows of `tables`, and there are no blocks. */
  shape: 'boxes' | 'headings' | 'bullets' | 'table';
  blocks: ItemBlock[];
  certainty: Certainty;
}

const TABLE: Choice = { shape: 'table', blocks: [], certainty: 'likely' };

/** Whole sections or a status table, where what is `listed` is only chapters, notes or a closing checklist. */
export function betterChoice(
  lines: string[],
  sections: Section[],
  tables: StatusTable[],
  listed: Choice,
): Choice | undefined {
  const { shape, blocks, certainty } = listed;
  const isChecklist =
    shape === 'boxes' && blocks.length > 0 && blocks.every((block) => isCheck(lines, block));
  if (certainty === 'sure' && !isChecklist) return undefined;
  const asItems = (chosen: Section[]): Choice => ({
    shape: 'headings',
    blocks: withSections(lines, [], chosen),
    certainty: 'likely',
  });

  const phases = phasesOf(lines, sections);
  const rows = rowsBySection(tables, sections);
  const holders = sectionsHolding(blocks);
  const starts = new Set(blocks.map(({ start }) => start));
  const phasesHoldItems = phases.some((phase) => holders.has(phase) || starts.has(phase.line));
  const phasesHaveRows = phases.some((phase) => rows.has(phase));
  const headingsHaveRows = [...rows.keys()].some(({ line }) => starts.has(line));
  if (shape === 'headings' && (phasesHoldItems || headingsHaveRows)) return undefined;
  if (phasesHaveRows) return listsMore(rows) ? TABLE : asItems(phases);
  if (tablesAreThePlan(tables, blocks, phasesHoldItems)) return TABLE;
  if (shape === 'headings') {
    // The numbered headings are a design's chapters, and one of them has the phases.
    const chapters = new Set(phases.map(({ parent }) => parent));
    return chapters.size === 1 && isPhaseWord(phases[0]?.ordinal) ? asItems(phases) : undefined;
  }

  const stated = isChecklist ? sectionsWithId(lines, sections) : sectionsWithStatus(lines, sections);
  const areInPhases = !isChecklist && stated.every(({ within }) => within.phase);
  if (stated.length > 0 && (phases.length === 0 || areInPhases)) return asItems(stated);
  const arePhasesItems = phases.length > 0 && (!phasesHoldItems || bulletsAreDetail(lines, phases, blocks));
  return arePhasesItems ? asItems(phases) : undefined;
}

/** Whether the table also numbers phases that have no section. The sections are then only notes on some rows. */
function listsMore(rows: Map<Section, StatusRow>): boolean {
  const linked = new Set(rows.values());
  const tables = new Set([...rows].flatMap(([section, { table }]) => (section.ordinal ? table : [])));
  return [...tables].some((table) => table.rows.some((row) => !linked.has(row) && rowName(row).ordinal));
}

function isCheck(lines: string[], block: ItemBlock): boolean {
  const { checklist, phase } = block.section?.within ?? {};
  return checklist !== undefined && !phase && !block.label && !hasFields(lines, block);
}

/** A short table of services or files, in a long list of work, is not the plan. */
function tablesAreThePlan(tables: StatusTable[], blocks: ItemBlock[], phasesHoldItems: boolean): boolean {
  if (tables.length === 0 || (phasesHoldItems && !tables.some(({ section }) => section?.within.phase)))
    return false;
  return tables.some(namesTasks) || tables.flatMap(({ rows }) => rows).length * 2 >= blocks.length;
}
