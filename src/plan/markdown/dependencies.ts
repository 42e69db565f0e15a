import { listOf, oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { slug } from '../../core/plan/item.js';
import { fileAndLine, type TextEdit } from '../format.js';
import { replaceInLine } from '../text-edits.js';
import { DEPENDS_ASIDE } from './title.js';

/** Dependencies in prose: a "Depends on:" line, or "(depends on T010)" in a title. */
export interface ProseDependency {
  line: number;
  column: number;
  text: string;
  isAside: boolean;
  /** Its comma-separated parts, once resolved. `ids` is missing where a part names no item. */
  parts: { text: string; ids?: string[] }[];
}

export const DEPENDS_LINE =
  /^(\s*(?:[-*+]\s+)?[*_]{0,2}(?:depends on|dependenc(?:y|ies)|blocked by|prerequisites?)[*_]{0,2}:[*_]{0,2}\s*)(\S.*)$/i;
const PART = /(?:\([^()]*\)|[^,;(]+|\()+/g;
const NOTHING = /^(?:none|nothing|n\/a|no dependencies)\b|^[-–—]$/i;
const NAME = '(?:[A-Z][A-Z\\d]*-|T)?\\d+(?:\\.\\d+)*[a-z]?';
const REFERENCE = new RegExp(
  `^((?:tasks?|story|stories) |#)?#?(${NAME})(?: ?(?:[-–—]|to|through) ?(?:task )?(${NAME}))?(\\W.*)?$`,
  'i',
);
const MAX_PART_CHARACTERS = 500;
/** Ranges can name far more items than the file has bytes. */
const MAX_DEPENDENCIES = 1_000_000;

/** `prose` are the lines from `firstLine` on, with code blanked. */
export function proseDependenciesIn(
  lines: string[],
  titleLine: number | undefined,
  prose: string[],
  firstLine: number,
): ProseDependency[] {
  const at = (line: number, pattern: RegExp): ProseDependency[] => {
    const { 1: lead, 2: text, index = 0 } = pattern.exec(lines[line] ?? '') ?? ({} as RegExpExecArray);
    if (!lead || !text) return [];
    return [
      { line, column: index + lead.length, text: text.trimEnd(), isAside: line === titleLine, parts: [] },
    ];
  };
  return [
    ...(titleLine === undefined ? [] : at(titleLine, DEPENDS_ASIDE)),
    ...prose.flatMap((line, offset) => (line === '' ? [] : at(firstLine + offset, DEPENDS_LINE))),
  ];
}

/** Returns a function that fills in a dependency's `parts`. `named` is every id and label, in the order of the file. */
export function dependencyResolver(
  named: { id: string; label?: string }[],
  path: string,
): (mention: ProseDependency) => ProseDependency {
  const ids = new Set(named.map(({ id }) => id));
  const positions = new Map(named.map(({ label }, at) => [label, at] as const).reverse());
  let count = 0;

  function idsOf(part: string): string[] | undefined {
    if (ids.has(part)) return [part];
    if (part.length > MAX_PART_CHARACTERS) return undefined;
    const words = part
      .replace(/\([^()]*\)|[*`[\]]|^and /g, '')
      .trim()
      .replace(/[._]+$/, '');
    if (words === '' || NOTHING.test(words)) return [];
    if (ids.has(words)) return [words];
    const [, word, first, last = first, more] = REFERENCE.exec(words) ?? [];
    // "2 more servers" is not task 2.
    if (!first || (more && !word && /^\d/.test(first)))
      return ids.has(slug(words)) ? [slug(words)] : undefined;
    const [from, to] = [positions.get(first), positions.get(last)];
    if (from === undefined || to === undefined || to < from) return undefined;
    return named.slice(from, to + 1).map(({ id }) => id);
  }

  return (mention) => {
    const parts = (mention.text.match(PART) ?? [])
      .flatMap((part) => (ids.has(slug(part)) ? part : part.split(/ (?:and|&|\+) (?=[^\s()]*\d|tasks? \d)/i)))
      .map((part) => {
        const found = idsOf(part.trim());
        count += found?.length ?? 0;
        if (count <= MAX_DEPENDENCIES) return { text: part.trim(), ids: found };
        throw new UserError(
          `${fileAndLine(path, mention.line)}: the plan has more than 1,000,000 dependencies`,
          'Use "Phase" sections in place of long ranges.',
        );
      });
    return { ...mention, parts };
  };
}

export function dependencyWarnings(mentions: ProseDependency[], path: string): string[] {
  return mentions.flatMap(({ line, parts }) => {
    const unknown = parts.filter(({ ids }) => !ids).map(({ text }) => `"${oneLine(text, 60)}"`);
    return unknown.length > 0
      ? `${fileAndLine(path, line)}: no item goes by ${listOf(unknown)}, so nothing waits for it.`
      : [];
  });
}

/** Rewords a dependency in prose so that it no longer names the `gone` items. */
export function dropFromProse(
  { line, column, text, isAside, parts }: ProseDependency,
  gone: Set<string>,
  lines: string[],
): TextEdit[] {
  const isStale = ({ ids }: ProseDependency['parts'][number]): boolean =>
    ids?.some((id) => gone.has(id)) ?? false;
  if (!parts.some(isStale)) return [];
  const kept = parts.flatMap((part) =>
    isStale(part)
      ? [...new Set(part.ids)]
          .filter((id) => !gone.has(id))
          .map((id) => (/^[\d.]+$/.test(id) ? `Task ${id}` : id))
      : part.text,
  );
  if (kept.length > 0 || !isAside)
    return [replaceInLine(line, column, text.length, kept.join(', ') || 'None')];
  const aside = new RegExp(` ?${DEPENDS_ASIDE.source}`, 'i').exec(lines[line] ?? '');
  return aside ? [replaceInLine(line, aside.index, aside[0].length, '')] : [];
}
