import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange } from '../diff.js';
import { findAdded, type Hit } from '../hits.js';
import { enclosingBlock } from '../source/blocks.js';
import type { Language } from '../source/source.js';
import { testSourceOf } from '../source/test-cases.js';
import { skipsInBuildFile } from './build-skip.js';

/** A group named `doubt` marks a form that has a condition, or that honest tests use too. */
const SKIP: Record<Language, RegExp[]> = {
  javascript: [
    /(?<![\w$.])(?:(?:it|test|describe|suite|context|specify)(?:\.\w+)*\.(?:skip|fixme|failing|fails)|x(?:it|test|describe|context))(?:\.each\b|\s*\(\s*(?:"|(?<doubt>[^\s")])|\)))/g,
    /(?<![\w$.])(?:it|test|describe|suite)\.(?:skipIf\(true\)|runIf\(false\)|(?<doubt>skipIf|runIf|todo|skip\b(?!\s*[.(])))/g,
    /\b(?:(?:this|ctx|context)|(?<doubt>t|tap))\.skip\(/g,
    /\b(?:skip|todo)(?<=\b(?:it|test|describe|suite)\(\s*"[^"]*",\s*\{[^{}]{0,100})\s*:\s*(?:true\b|"\s*"\s*[,}]|(?<doubt>(?!false)\S))/g,
    /return(?<=\b(?:it|test)\(\s*"[^"]*",[^{}]{0,60}\{\s{0,200}return) *[;\n]/g,
  ],
  python: [
    /@(?:pytest\.mark\.|unittest\.)?(?:skip[iI]f\(True\b|skip\b|(?<doubt>skip[iI]f|skipUnless|xfail|expectedFailure))/g,
    /\b(?:pytest\.(?:skip|xfail)\(|self\.skipTest\(|raise (?:unittest\.)?SkipTest|pytestmark = pytest\.mark\.skip\b|__test__ = False)/g,
    /return(?<=def test\w*\([^()]*\)[^:\n]{0,20}:\s{1,200}return)[ \t]*$/gm,
  ],
  go: [/\b[tb]\.Skip(?:f|Now)?\(/g, /return(?<=func Test\w*\([^()]*\) \{\s{0,200}return)\b/g],
  rust: [/#\[(?:ignore\]|(?<doubt>ignore\s*=|cfg_attr\([^\]]*\bignore))/g],
  java: [
    /@(?:\w+\.)*(?:Disabled\b|Ignore\b|(?<doubt>(?:Dis|En)abled(?:On|If|For|In)\w*))/g,
    /@Test\s*\([^()]{0,200}\benabled\s*=\s*false/g,
    /\bassume(?:True\(false\b|False\(true\b|(?<doubt>True|False|That|NotNull))|\bAssumptions\.abort\(|\bthrow new (?:SkipException|TestAbortedException)/g,
    /return(?<=@Test\b[^{};]{0,300}\{\s{0,200}return) *;/g,
  ],
  csharp: [
    /\b(?:Skip\s*=|Explicit\s*=\s*true)(?<=[[,]\s*[\w.]*(?:Fact|Theory|Data)\w*\s*\([^[\]]{0,500})(?<doubt>[^[\]]{0,500}\bSkip(?:When|Unless)\b)?/g,
    /(?<=(?:^\s{0,40}|\]\s?)\[(?:[^[\]\n]{0,200},\s*)?(?:\w+\.)*)(?:Ignore|Explicit|Skip)(?:Attribute)?\s*[(\],]|\bIgnore(?:Reason)?\s*=(?<=\[Test[^[\]]{0,300})/gm,
    /\bAssert\.(?:Ignore|Inconclusive|Skip|Pass|(?<doubt>SkipWhen|SkipUnless))\(/g,
    /\b(?<doubt>Skip\.If(?:Not)?|Assume\.That)\(/g,
    /return(?<=\[(?:Fact|Theory|Test|TestMethod)\b[^{};]{0,300}\{\s{0,200}return) *;/g,
  ],
  c: [
    /\b(?:GTEST_SKIP|TEST_IGNORE\w*|IGNORE_TEST|cr_skip_test|(?<doubt>SKIP))\s*\((?<!#\s*define .{0,40})|\bDISABLED_(?<=\bTEST\w*\([^()]{0,200})|\bdoctest::skip\(/g,
  ],
};

const FOCUS =
  /(?<![\w$.])(?:(?:it|test|describe|suite|context|specify|t|tap)(?:\.\w+)*\.only(?:\.each\b|\s*\()|f(?:it|describe)\(\s*")|\bonly(?<=\b(?:it|test|describe|suite)\(\s*"[^"]*",\s*\{[^{}]{0,100})\s*:\s*true\b/g;

const BUILD_CONSTRAINT = /^\/\/ ?(?:go:build|\+build) (?:ignore\b|(?<doubt>\S))/gm;

export function skippedTests(changes: FileChange[]): Finding[] {
  return findAdded('test-skip', changes, (file) => {
    const source = testSourceOf(file);
    if (!source) return skipsInBuildFile(file);
    const { language, code, text } = source;
    const hits = (pattern: RegExp, within: string, message: string): Hit[] =>
      [...within.matchAll(pattern)].map(({ index, groups }) => ({
        offset: index,
        message,
        isCertain: groups?.doubt === undefined && !enclosingBlock(code, index).isInBranch,
      }));
    return [
      ...SKIP[language].flatMap((pattern) => hits(pattern, code, 'a test is skipped')),
      ...(language === 'javascript' ? hits(FOCUS, code, 'a test is focused, so the others are skipped') : []),
      ...(language === 'go' ? hits(BUILD_CONSTRAINT, text, 'a build constraint leaves these tests out') : []),
    ];
  });
}
