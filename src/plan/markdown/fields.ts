import { closestMatch } from '../../base/did-you-mean.js';
import { fileAndLine, type PlanEntry } from '../format.js';
import { indentOf, topLevelBlocks } from './blocks.js';
import { withoutCodeSpan } from './literal.js';

const FIELD_NAMES = ['id', 'after', 'touches', 'verify', 'agent', 'allow'];
const LIST_FIELDS = ['after', 'touches', 'allow'];
const OTHER_WORDS_FOR_AFTER = /^(depends([_-]?on)?|deps|blocked[_-]?by)$/;
/** `- name: value`, where the name may be bold. */
const FIELD = /^\s*[-*+]\s+(\*\*|)([a-z][a-z _-]{0,15}?)(?::\1|\1 ?:)(.*)$/i;

export interface Field {
  name: string;
  value: string;
  start: number;
  end: number;
}

export type ItemBody = Pick<PlanEntry, 'explicitId' | 'fieldLines'> & {
  fields: Omit<PlanEntry['fields'], 'title' | 'done' | 'detail'>;
  /** The fields that were taken, by their lines in the file. */
  spans: Field[];
  warnings: string[];
};

/** The fields among the lines below an item's title, which start at `firstLine` of the file. */
export function readFields(lines: string[], firstLine: number, path: string): ItemBody {
  const warnings: string[] = [];
  const taken: Field[] = [];
  const first = new Map<string, Field>();
  for (const field of labelledBullets(lines)) {
    const fault = fieldWarning(field, first);
    if (fault) warnings.push(`${fileAndLine(path, firstLine + field.start)}: ${fault}`);
    if (fault || !FIELD_NAMES.includes(field.name)) continue;
    taken.push(field);
    if (!first.has(field.name)) first.set(field.name, field);
  }

  const single = (name: string): string | undefined =>
    withoutCodeSpan(first.get(name)?.value ?? '') || undefined;
  const lineOf = (name: string): number | undefined => {
    const field = first.get(name);
    return field && firstLine + field.start;
  };
  const [verify, agent] = [single('verify'), single('agent')];
  return {
    explicitId: single('id'),
    spans: taken.map((field) => ({ ...field, start: firstLine + field.start, end: firstLine + field.end })),
    fieldLines: { id: lineOf('id'), after: lineOf('after') },
    fields: {
      after: fieldWords(taken, 'after'),
      touches: globsOf(taken),
      allow: fieldWords(taken, 'allow'),
      ...(verify && { verify }),
      ...(agent && { agent }),
    },
    warnings,
  };
}

function labelledBullets(lines: string[]): Field[] {
  if (!lines.some((line) => FIELD.test(line))) return [];
  return topLevelBlocks(lines).bullets.flatMap(({ start, end }) => {
    const [, , label, value = ''] = FIELD.exec(lines[start] ?? '') ?? [];
    if (!label) return [];
    const field = { name: label.toLowerCase(), value: value.trim(), start, end: start + 1 };
    return LIST_FIELDS.includes(field.name) ? withContinuationLines(field, lines.slice(start, end)) : field;
  });
}

/** A list that is empty or ends in a comma continues in the lines indented below it. */
function withContinuationLines(field: Field, [head = '', ...below]: string[]): Field {
  if (field.value !== '' && !field.value.endsWith(',')) return field;
  const stop = below.findIndex((line) => indentOf(line) <= indentOf(head));
  const more = (stop === -1 ? below : below.slice(0, stop)).map((line) => line.replace(/^\s*[-*+]\s/, ''));
  return { ...field, value: [field.value, ...more].join(','), end: field.end + more.length };
}

function fieldWarning({ name, value }: Field, earlier: Map<string, Field>): string | undefined {
  if (!FIELD_NAMES.includes(name)) {
    const candidates = FIELD_NAMES.filter(
      (fieldName) => fieldName[0] === name[0] && name.length <= fieldName.length * 1.5,
    );
    const meant = OTHER_WORDS_FOR_AFTER.test(name) ? 'after' : closestMatch(name, candidates);
    return meant && `"${name}" is not a field, so the line is detail. Did you mean "${meant}"?`;
  }
  if (LIST_FIELDS.includes(name)) return undefined;
  if (value === '') return `"${name}" has no value on its line, so it is detail.`;
  return earlier.has(name) ? `the item already has "${name}", so this one is detail.` : undefined;
}

export function fieldWords(fields: Field[], name: string): string[] {
  return [...new Set(valuesOf(fields, name).flatMap((value) => value.match(/[^\s,]+/g) ?? []))];
}

/** Splits at the commas that are outside `{a,b}`. */
function globsOf(fields: Field[]): string[] {
  const globs: string[] = [];
  for (const value of valuesOf(fields, 'touches')) {
    let depth = 0;
    let start = 0;
    for (const { 0: sign, index } of value.matchAll(/[{},]/g)) {
      if (sign !== ',') depth = Math.max(0, depth + (sign === '{' ? 1 : -1));
      else if (depth === 0) {
        globs.push(value.slice(start, index).trim());
        start = index + 1;
      }
    }
    globs.push(value.slice(start).trim());
  }
  return [...new Set(globs)].filter((glob) => glob !== '');
}

function valuesOf(fields: Field[], name: string): string[] {
  return fields.filter((field) => field.name === name).map((field) => field.value.replaceAll('`', ''));
}
