import { titleSaysDone, titleSaysOpen } from '../status/in-title.js';
import { codeSpan, withoutCodeSpan } from './literal.js';
import { marksIn } from './marks.js';

export interface Label {
  /** `task`: "Task 3:". `code`: "US-001:". `serial`: spec-kit's "T012". `number`: "2." or "2.1". `phase`: "Phase 2:". */
  kind: 'task' | 'code' | 'serial' | 'number' | 'phase';
  name: string;
  isBold: boolean;
  /** A phase's label, as it is written. */
  lead?: string;
  /** The title after it. */
  rest: string;
}

const NUMBER = '\\d{1,6}(?:\\.\\d{1,4}){0,4}[a-z]?';
const CODE = '[A-Z][A-Z\\d]{0,9}(?:-[A-Z]{1,9})?-\\d{1,6}(?:\\.\\d{1,4})?[a-z]?';
const SEPARATOR = '(?:[:.)]|\\s[-–—])';
const LABELS: [Label['kind'], RegExp][] = [
  ['serial', labelPattern('(T\\d{3,6}[a-z]?)')],
  ['task', labelPattern(`(?:[Tt]ask|TASK|Story) #?(${NUMBER})(?=\\*\\*|${SEPARATOR}\\D)`)],
  // "UTF-8 support" has no label.
  ['code', labelPattern(`(${CODE})(?:(?=\\*\\*|${SEPARATOR}\\D)|(?<=US-\\d+))`)],
  ['number', labelPattern(`(${NUMBER})(?:(?=\\*\\*|${SEPARATOR}\\D)|(?<=\\.\\d+))`)],
];
/** spec-kit's `[P]` and `[US1]`. */
export const TAGS = /^(?:\[(?:P|US\d+)\]\s*)+/;
export const DEPENDS_ASIDE = /(\(depends on:? )([^()]+)\)/i;

export function labelOf(text: string): Label | undefined {
  for (const [kind, pattern] of LABELS) {
    const [lead, opening, name, closing] = pattern.exec(text) ?? [];
    if (!lead || !name) continue;
    const rest = text.slice(lead.length);
    return { kind, name, isBold: opening !== '', rest: opening && !closing ? rest.replace('**', '') : rest };
  }
  return undefined;
}

/** A label as it is written before a title. */
export function labelText({ kind, name, isBold, lead = '' }: Label): string {
  const text = {
    task: `Task ${name}:`,
    code: `${name}:`,
    serial: name,
    phase: lead.trimEnd(),
    number: name.includes('.') ? name : `${name}.`,
  }[kind];
  return isBold ? `**${text}** ` : `${text} `;
}

/** Puts a title in backticks if part of it would be read as a label, a mark or a dependency. */
export function quoteTitle(title: string): string {
  return needsQuotes(title) ? codeSpan(title) : title;
}

export function unquoteTitle(text: string): string {
  const inside = withoutCodeSpan(text);
  return inside !== text && needsQuotes(inside) ? inside : text;
}

function needsQuotes(title: string): boolean {
  return (
    labelOf(title) !== undefined ||
    marksIn(title).text !== title ||
    titleSaysDone(`1. Title: ${title}`) ||
    titleSaysOpen(title) ||
    // The title must also read back unchanged between a label and a "[DONE]".
    marksIn(`1. ${title} [DONE]`).text !== `1. ${title}` ||
    /^(?:\[|\*\*|[-–—]\s)|#$/.test(title) ||
    DEPENDS_ASIDE.test(title) ||
    unquoteTitle(title) !== title
  );
}

function labelPattern(name: string): RegExp {
  return new RegExp(`^(\\*\\*|)${name}${SEPARATOR}?(\\*\\*|)${SEPARATOR}?\\s+(?=\\S)`);
}
