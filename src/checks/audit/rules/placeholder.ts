import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange, FileVersion } from '../diff.js';
import { findAdded, type Hit } from '../hits.js';
import { isDocOrExample, isFixture, isGenerated, isTestPath } from '../paths.js';
import { enclosingBlock } from '../source/blocks.js';
import { type Language, type SourceCode, sourceOf } from '../source/source.js';

const TODO_COMMENT =
  /\b(?:TODO|FIXME)(?:\([^()\n]*\))?[:\s-]{1,5}implement(?:ation)?\b|\byour code (?:goes )?here\b|\.\.\. ?(?:the )?(?:rest of (?:the )?|existing )(?:code|implementation)\b/gi;

const THROW_STATEMENT: Record<Language, RegExp> = {
  javascript: /\bthrow\b[^;\n]{0,80}?(?:\(\s*"[^"]*"|"[^"]*"|NotImplemented\w*(?:\(\s*"[^"]*")?)/g,
  python: /\braise \w+(?:\(\s*f?"[^"]*")?/g,
  go: /\b(?:panic|return [^\n"]{0,40}(?:errors\.New|fmt\.Errorf))\(\s*"[^"]*"/g,
  java: /\bthrow (?:new )?\w+\(\s*"[^"]*"|\bTODO\(\s*"[^"]*"/g,
  csharp: /\bthrow new [\w.]+\((?:\s*"[^"]*")?/g,
  c: /\bthrow [\w:]+\(\s*"[^"]*"/g,
  rust: /\b(?:todo|unimplemented|panic)!\s*[({[](?:\s*"[^"]*")?/g,
};

const SAYS_UNFINISHED = /not[ _]?(?:yet )?implemented|unimplemented|implement me|\btodo!|["'`]todo\s*[:"'`]/i;
const SAYS_LATER = /\byet\b|\btodo\b|implement me/i;
const SAYS_ABSTRACT = /abstract|subclass|overrid|derived/i;

/** Matches a free function. A method that only throws may be meant for a subclass to override. */
const FUNCTION: Record<Language, RegExp> = {
  javascript:
    /\bfunction\*? ?\w+|\b(?:const|let|var) \w+.*(?:=>|function)|^(?:module\.)?exports?\b(?!.*\bclass\b)|^\).*\{\s*$/,
  python: /^(?:async )?def |^\)/,
  go: /^func |^\)/,
  rust: /\bfn |^\s*\)/,
  java: /\bstatic /,
  csharp: /\bstatic /,
  c: /^\w[^:]*\(/,
};

export function placeholders(changes: FileChange[]): Finding[] {
  return findAdded('placeholder', changes, (file) => {
    const source = isGenerated(file.path) ? undefined : sourceOf(file);
    if (!source) return [];
    const isMeantToRun = !isFixture(file.path) && !isDocOrExample(file.path);
    return [...todoComments(source), ...stubs(file, source)].map((hit) => ({
      ...hit,
      isCertain: hit.isCertain && isMeantToRun,
    }));
  });
}

function todoComments({ comments }: SourceCode): Hit[] {
  return comments.flatMap(({ offset, text }) =>
    [...text.matchAll(TODO_COMMENT)].map(({ index }) => ({
      offset: offset + index,
      message: 'a comment stands in for the code',
      // Certain only at the start of a line: in the middle of a sentence the words may be a mere mention.
      isCertain: /(^|\n)[\s/*#!]*$/.test(text.slice(Math.max(0, index - 80), index)),
    })),
  );
}

function stubs({ path }: FileVersion, { language, code, text }: SourceCode): Hit[] {
  const testsStart = isTestPath(path) ? 0 : code.indexOf('#[cfg(test)]');
  return [...code.matchAll(THROW_STATEMENT[language])].flatMap(({ 0: { length }, index }) => {
    const statement = text.slice(index, index + length);
    if (!SAYS_UNFINISHED.test(statement)) return [];
    const { opener, isFirst, isInBranch } = enclosingBlock(code, index);
    const isWholeBody = isFirst && !isInBranch;
    const isDispatched = /@[\w.]*(singledispatch|overload)\s+def [^\n]*\s*$/.test(
      code.slice(Math.max(0, index - 500), index),
    );
    const isStub =
      statement.startsWith('todo!') ||
      (isWholeBody && !isDispatched && (SAYS_LATER.test(statement) || FUNCTION[language].test(opener)));
    const mayBeTestDouble = testsStart >= 0 && index >= testsStart;
    return {
      offset: index,
      message: 'this code only says that it is not implemented',
      isCertain: isStub && !mayBeTestDouble && !SAYS_ABSTRACT.test(statement),
    };
  });
}
