import { titleSaysDone } from '../status/in-title.js';
import { onlyStatus } from '../status/status.js';
import { ENGLISH } from '../status/words.js';
import { isBlank } from '../text-edits.js';
import { statusOnLine } from './body-status.js';
import { marksIn } from './marks.js';
import { inSeries, isPhaseWord, type Ordinal, ordinalOf } from './ordinals.js';

/** A heading, or a bold or colon-ended line used as one, with the lines up to the next that is no deeper. */
export interface Section {
  line: number;
  /** 1 to 6 for a heading. A line that only serves as one is deeper. */
  depth: number;
  text: string;
  /** Where `text` starts in its line. */
  column: number;
  end: number;
  parent?: Section;
  /** The document's title, which says nothing about the items below it. */
  isTitle?: boolean;
  /** Its number, if it is one of a series. */
  ordinal?: Ordinal;
  /** The nearest section of each kind that this one is, or is in. */
  within: Partial<Record<SectionKind, Section>>;
}

type SectionKind = keyof typeof SECTION_KINDS | 'numbered';

export const DEEPEST_HEADING = 6;
const MAX_HEADING_CHARACTERS = 1000;
const PHASE = /^[^\p{L}\p{N}]*(?:phase|step|stage|milestone)\s+(?:\d|[A-Z]\b|[IVX]+\b)/iu;
const OPTIONAL = "optional|future|nice[ -]to[ -]haves?|stretch|deferred|out of scope|non-goals|won['’]t do";
const WORK =
  'work|tasks|items|features|enhancements|improvements|ideas|goals|considerations|extras|steps|phases';

const CHECKS =
  /check ?list|\b(?:testing|verification|validation|qa|review|sign-?off|before merg\w+|final checks?)\b|verifica|vérifica|comprobaci|prüf|abnahme|критери|провер|чек-?лист|验收|验证|检查|チェック|確認|검증|체크리스트/i;
const NOT_CHECKS = /implement|task|to-?do|progress|work|action|migration|development/i;

const SECTION_KINDS = {
  phase: (text: string) => PHASE.test(text),
  // The whole phrase must match: "Optional parameters" is not an optional section.
  optional: headingNamed(`(?:${OPTIONAL})(?: (?:${WORK}))?`),
  manual: headingNamed(
    '(?:(?:user|human|owner) (?:actions?|steps?|tasks?)|manual actions?)(?: (?:required|needed))?|(?:requires?|needs?|for) (?:an? |the )?(?:user|human)(?: action)?|humans? only',
  ),
  completed: (text: string) =>
    isNamedCompleted(text) || isDoneWord(text) || (marksIn(text).isDone ?? titleSaysDone(text)),
  // A list of what is still to do.
  work: (text: string) =>
    isNamedWork(text) || (onlyStatus(text)?.state === 'open' && onlyStatus(text)?.language !== undefined),
  // Its boxes are criteria if the plan has other items, and otherwise items.
  checklist: (text: string) => CHECKS.test(text) && !NOT_CHECKS.test(text),
  criteria: headingNamed(
    '(?:success|acceptance|exit|completion) (?:criteria|metrics)(?: checklist)?|definition of done|(?:status )?legend',
  ),
  notes: headingNamed(
    'notes?|overview|introduction|summary|context|background|goals?|references?|links|resources|risks|assumptions|constraints|learnings|(?:open )?questions',
  ),
};
const isNamedWork = headingNamed(
  `tasks|to-?dos?|backlog|next steps|up next|(?:remaining|open|pending|outstanding) (?:${WORK})|(?:what['’]s )?(?:left|not (?:yet )?implemented)`,
);
const isNamedCompleted = headingNamed(`(?:already |recently )?(?:completed?|done|finished)(?: (?:${WORK}))?`);

/** The sections, in order. `textLines` are the lines outside lists, code and comments. */
export function sectionsOf(lines: string[], textLines: number[]): Section[] {
  const sections = textLines.flatMap((line) => sectionAt(lines, line) ?? []);
  const [title, secondTitle] = sections.filter(({ depth }) => depth === 1);
  if (title && !secondTitle) title.isTitle = true;
  const ordinals = sections.map(({ text, depth, isTitle }) =>
    isTitle ? undefined : ordinalOf(marksIn(text).text, depth > DEEPEST_HEADING ? 'item' : 'heading'),
  );
  const series = inSeries(ordinals);
  for (const [at, section] of sections.entries()) {
    section.ordinal =
      series[at] ??
      (isPhaseWord(ordinals[at]) && /^\d/.test(ordinals[at]?.number ?? '') ? ordinals[at] : undefined);
    // A bold phase holds the bold lines that follow it.
    if (section.depth > DEEPEST_HEADING && section.ordinal?.word) section.depth = DEEPEST_HEADING + 1;
  }
  let parent: Section | undefined;
  for (const section of sections) {
    for (; parent && parent.depth >= section.depth; parent = parent.parent) parent.end = section.line;
    section.parent = parent;
    section.within = { ...parent?.within };
    if (!section.isTitle) for (const kind of kindsOf(lines, section)) section.within[kind] = section;
    parent = section;
  }
  return sections;
}

/** Whether it starts with `#`, and so can be ticked and rewritten as an item. */
export function isHeading(lines: string[], { depth, line }: Section): boolean {
  return depth <= DEEPEST_HEADING && (lines[line]?.trimStart().startsWith('#') ?? false);
}

/** Why the items in this section are not to be worked. */
export function skipReason(section: Section | undefined): string | undefined {
  const closed = section?.within.optional ?? section?.within.manual;
  return closed && `it is under "${closed.text}"`;
}

/** Returns a function from a line to its innermost section. Call it with lines in ascending order. */
export function sectionFinder(sections: Section[]): (line: number) => Section | undefined {
  let next = 0;
  return (line) => {
    while ((sections[next]?.line ?? line) < line) next++;
    return sections[next - 1];
  };
}

function kindsOf(lines: string[], { text, ordinal, line, depth }: Section): SectionKind[] {
  const named = Object.keys(SECTION_KINDS) as (keyof typeof SECTION_KINDS)[];
  const kinds: SectionKind[] = named.filter((kind) =>
    SECTION_KINDS[kind](text.slice(0, MAX_HEADING_CHARACTERS)),
  );
  // "Phase 1: Setup & Context" is no section of notes.
  if (ordinal?.word && /[&+,]/.test(text) && kinds.includes('notes')) kinds.splice(kinds.indexOf('notes'), 1);
  if (ordinal) kinds.push(ordinal.word ? 'phase' : 'numbered');
  const first = lines.slice(line + 1, line + 3).find((below) => !isBlank(below)) ?? '';
  const status = depth <= DEEPEST_HEADING ? statusOnLine(first) : undefined;
  // A first bullet such as "DONE: Lexer" is about itself.
  const isOfSection = !/^\s*(?:[-*+]|\d+[.)])\s/.test(first) || !/\[.\]|^[^:]*(?<!status\W*):/i.test(first);
  if (status?.state === 'done' && !status.isDoubtful && isOfSection) kinds.push('completed');
  return kinds;
}

/** "Erledigt" or "✅ 已完成". "Fixed" and "Closed" head other kinds of list too, so English has its own names. */
function isDoneWord(text: string): boolean {
  const status = onlyStatus(text.split(/[(（]/, 1)[0] ?? '');
  return status?.state === 'done' && status.language !== undefined && status.language !== ENGLISH;
}

function sectionAt(lines: string[], line: number): Section | undefined {
  const whole = lines[line]?.trimEnd() ?? '';
  const section = (depth: number, column: number, text = whole.slice(column)): Section => {
    return { line, depth, column, text, end: lines.length, within: {} };
  };
  const [lead, hashes] = /^ {0,3}(#{1,6})(?:\s+|$)/.exec(whole) ?? [];
  if (lead && hashes)
    return section(hashes.length, lead.length, whole.slice(lead.length).replace(/(?<!\s)\s+#+$/, ''));
  if (whole.length > MAX_HEADING_CHARACTERS) return undefined;
  const underline = /^(=|-)\1{2,}\s*$/.exec(lines[line + 1] ?? '')?.[1];
  if (underline) return section(underline === '=' ? 1 : 2, 0);
  if (!/^\*\*[^*]+\*\*:?$|:$/.test(whole)) return undefined;
  return section(DEEPEST_HEADING + (PHASE.test(whole) ? 1 : 2), 0);
}

/** Tests for a name that stands between punctuation, as in "Phase 4: Extras (optional)". */
function headingNamed(pattern: string): (text: string) => boolean {
  const whole = new RegExp(`^(?:${pattern})$`, 'i');
  return (text) => text.split(/[^\p{L}\s'’-]|\s-\s/u).some((part) => whole.test(part.trim()));
}
