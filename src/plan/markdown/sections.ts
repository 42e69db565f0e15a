import { marksIn } from './marks.js';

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
  /** The nearest section of each kind that this one is, or is in. */
  within: Partial<Record<SectionKind, Section>>;
}

type SectionKind = keyof typeof SECTION_KINDS;

export const DEEPEST_HEADING = 6;
const MAX_HEADING_CHARACTERS = 1000;
const PHASE = /^[^\p{L}\p{N}]*(?:phase|step|stage|milestone)\s+(?:\d|[A-Z]\b|[IVX]+\b)/iu;
const OPTIONAL = "optional|future|nice[ -]to[ -]haves?|stretch|deferred|out of scope|non-goals|won['’]t do";
const WORK =
  'work|tasks|items|features|enhancements|improvements|ideas|goals|considerations|extras|steps|phases';

const SECTION_KINDS = {
  phase: (text: string) => PHASE.test(text),
  // The whole phrase must match: "Optional parameters" is not an optional section.
  optional: headingNamed(`(?:${OPTIONAL})(?: (?:${WORK}))?`),
  completed: (text: string) => isNamedCompleted(text) || marksIn(text).isDone === true,
  criteria: headingNamed(
    '(?:success|acceptance|exit|completion) (?:criteria|metrics)(?: checklist)?|definition of done',
  ),
  notes: headingNamed(
    'notes?|overview|introduction|summary|context|background|goals?|references?|links|resources|risks|assumptions|constraints|learnings|(?:open )?questions',
  ),
};
const isNamedCompleted = headingNamed(`(?:already |recently )?(?:completed?|done|finished)(?: (?:${WORK}))?`);

/** The sections, in order. `textLines` are the lines outside lists, code and comments. */
export function sectionsOf(lines: string[], textLines: number[]): Section[] {
  const sections = textLines.flatMap((line) => sectionAt(lines, line) ?? []);
  // The document's title says nothing about the items below it.
  const [title, secondTitle] = sections.filter(({ depth }) => depth === 1);
  let parent: Section | undefined;
  for (const section of sections) {
    for (; parent && parent.depth >= section.depth; parent = parent.parent) parent.end = section.line;
    section.parent = parent;
    section.within = { ...parent?.within };
    for (const kind of Object.keys(SECTION_KINDS) as SectionKind[]) {
      if ((section !== title || secondTitle) && SECTION_KINDS[kind](section.text))
        section.within[kind] = section;
    }
    parent = section;
  }
  return sections;
}

/** Returns a function from a line to its innermost section. Call it with lines in ascending order. */
export function sectionFinder(sections: Section[]): (line: number) => Section | undefined {
  let next = 0;
  return (line) => {
    while ((sections[next]?.line ?? line) < line) next++;
    return sections[next - 1];
  };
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
