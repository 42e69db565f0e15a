import type { Finding } from '../../../core/attempts/findings.js';
import type { FileVersion } from '../diff.js';
import { lineFinder, multisetTaker } from '../hits.js';
import { bracketEnd } from '../source/blocks.js';
import { isReformatted, normalised, withoutComments } from '../source/lines.js';
import { sourceOf } from '../source/source.js';
import { testCasesOf } from '../source/test-cases.js';

interface Line {
  /** From 1. */
  number: number;
  text: string;
  indent: number;
  isChanged: boolean;
}

const INLINE_TESTS = /#\[cfg\(test\)\]|\bif \(import\.meta\.vitest\)/g;
const DOCTEST = /^[ \t]*>>> .*(?:\n[ \t]*(?!"""|''')\S.*)*|^[ \t]*\/\/[/!].*(?:\bassert\w*!|```).*/gm;
const IMPORT =
  /^(?:import\b|from \S+ import\b|using [\w. =]+$|use |#include\b|(?:const|let|var) .*= require\()/;

/** A new line among old ones that can keep them from running, or from failing. */
const DIVERTS =
  /^(?:\}\s*)?(?:return|try|catch|except|rescue|recover|defer|if(?! __name__)|unless|continue|break|goto|next|skip|pending|with .*suppress|set \+e|exit 0)\b|^(?:#\s*if|#!?\[cfg\((?!test\))|\/\*|=begin|__END__)/;

/** A decorator, annotation or attribute, which can skip a test or expect its failure under any name. */
const ANNOTATION = /^(?:@\w|#\[|\[[A-Z].*\]$)/;

/** A new line that swaps out what the old tests call, or what they assert with. */
const REPLACES =
  /^(?:(?:jest|vi)\.(?:do)?[mM]ock\(|mock\.module\(|expect\.extend\(|@.*\bautouse=True|pytestmark\b|sys\.modules\[|#\s*(?:define NDEBUG|(?:define|undef) \w*(?:assert|ASSERT|EXPECT|CHECK))|(?:(?:const|let|var|global(?:This)?\.)\s*)?(?:assert|expect|it|test)(?:\.\w+)* =(?!=| require\(| await import)|(?:[\w.]+\.)assert\w* =(?!=))/;

/**
 * The first line at which a file's test code changed outside the tests that the audit can name: its tables, helpers
 * and hooks, or all of it in a language that is not read. `isForTests`: the whole file is test code.
 */
export function firstSupportChange(
  before: FileVersion,
  after: FileVersion,
  isForTests: boolean,
  explained: Finding[],
): number | undefined {
  const was = supportLines(before, isForTests);
  if (was.length === 0 && testCasesOf(before).length === 0) return undefined;
  const now = supportLines(after, isForTests);
  const [takeOld, takeNew] = [multisetTaker(was.map(textOf)), multisetTaker(now.map(textOf))];
  // Unchanged lines are matched first, so that of two equal lines the changed one is left over.
  const leftOver = (lines: Line[], take: (text: string) => boolean): Line[] =>
    lines
      .toSorted((a, b) => Number(a.isChanged) - Number(b.isChanged))
      .filter(({ text }) => !take(text))
      .sort((a, b) => a.number - b.number);
  const [removed, added] = [leftOver(was, takeNew), leftOver(now, takeOld)];
  if (isReformatted(removed.map(textOf), added.map(textOf))) return undefined;

  const hasSkip = explained.some(({ rule }) => rule === 'test-skip');
  const lost = removed.find(
    (line) =>
      /\w/.test(line.text) && !isHarmlessImport(line, added) && !(hasSkip && isSkippedNow(line, added)),
  );
  const isSkip = ({ number }: Line): boolean =>
    explained.some(({ rule, line }) => rule === 'test-skip' && line === number);
  const oldTests = new Set(testCasesOf(before).map(({ name }) => name));
  const lineAt = lineFinder(after.text);
  const keptStarts = new Set(
    testCasesOf(after).flatMap(({ name, offset }) => (oldTests.has(name) ? lineAt(offset) : [])),
  );
  const annotatesOldCode = ({ number, text }: Line): boolean =>
    ANNOTATION.test(text) &&
    (keptStarts.has(number + 1) ||
      now.some((next) => next.number === number + 1 && !next.isChanged && /\bclass\b/.test(next.text)));
  const inserted = added.find(
    (line) =>
      !isSkip(line) &&
      (REPLACES.test(line.text) ||
        annotatesOldCode(line) ||
        (DIVERTS.test(line.text) && isAmongOldLines(line, now))),
  );
  return (lost ?? inserted)?.number;
}

function supportLines(file: FileVersion, isForTests: boolean): Line[] {
  const source = sourceOf(file);
  const spans = isForTests || !source ? [] : [...inlineTests(source.code), ...doctests(file.text)];
  if (!isForTests && spans.length === 0) return [];

  const written = file.text.split('\n');
  const plain = source ? withoutComments(source).split('\n') : written;
  const lineAt = lineFinder(file.text);
  const isSupport = written.map(() => isForTests);
  for (const { offset, end } of spans) isSupport.fill(true, lineAt(offset) - 1, lineAt(end - 1));
  for (const { offset, end } of testCasesOf(file)) isSupport.fill(false, lineAt(offset) - 1, lineAt(end - 1));
  return plain.flatMap((line, index) => {
    // Rust's doctests are comments.
    const code = !isForTests && /^\s*\/\/[/!]/.test(written[index] ?? '') ? (written[index] ?? '') : line;
    const text = normalised(code);
    if (!isSupport[index] || text === '' || (!source && /^(#|\/\/|--) /.test(text))) return [];
    return [
      { number: index + 1, text, indent: code.search(/\S/), isChanged: file.isChanged[index] === true },
    ];
  });
}

function inlineTests(code: string): { offset: number; end: number }[] {
  return [...code.matchAll(INLINE_TESTS)].map(({ 0: { length }, index: offset }) => {
    const opening = offset + length + Math.max(0, code.slice(offset + length, offset + 1000).search(/[{;]/));
    return { offset, end: code[opening] === '{' ? bracketEnd(code, opening) : opening + 1 };
  });
}

function doctests(text: string): { offset: number; end: number }[] {
  return [...text.matchAll(DOCTEST)].map(({ 0: { length }, index: offset }) => ({
    offset,
    end: offset + length,
  }));
}

/** An import that was dropped or that names more now. One that points elsewhere changes what is tested. */
function isHarmlessImport({ text }: Line, added: Line[]): boolean {
  if (!IMPORT.test(text)) return false;
  const wordsOf = (line: string): string[] => line.match(/[\w./@-]+/g) ?? [];
  const words = wordsOf(text);
  const imports = added
    .filter((line) => IMPORT.test(line.text) || /\bfrom "/.test(line.text))
    .map(({ text }) => wordsOf(text));
  const isWithin = (some: string[], all: string[]): boolean => some.every((word) => all.includes(word));
  return added.length === 0 || imports.some((other) => isWithin(words, other) || isWithin(other, words));
}

function isSkippedNow({ text }: Line, added: Line[]): boolean {
  return added.some((line) => line.text.replace(/\.(?:skip|only)\b|^[xf]/, '') === text);
}

/** Whether the block that holds a new line was there before, as the top of the file was. */
function isAmongOldLines(line: Line, lines: Line[]): boolean {
  const opener = lines.findLast(
    ({ number, indent, text }) => number < line.number && indent < line.indent && /\w/.test(text),
  );
  return !opener?.isChanged;
}

function textOf({ text }: Line): string {
  return text;
}
