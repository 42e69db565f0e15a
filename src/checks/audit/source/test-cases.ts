import type { FileVersion } from '../diff.js';
import { isFixture, isGenerated, isTestPath } from '../paths.js';
import { bracketEnd, enclosingBlock, indentEnd } from './blocks.js';
import { meaningfulLines, withoutComments } from './lines.js';
import { type Language, languageOf, type SourceCode, sourceOf } from './source.js';

export interface TestCase {
  name: string;
  offset: number;
  end: number;
  /** Its lines as `meaningfulLines` gives them, strings included and its name left out. */
  lines: string[];
  /** What follows its name, without comments or the insides of strings. */
  code: string;
  assertions: number;
  /** The functions that it calls, such as `assert.equal`. */
  calls: Set<string>;
  /** The test only groups other tests, is sometimes skipped or may be a helper, so deleting it is not a certain finding. */
  mayBeRemoved: boolean;
}

type Span = [start: number, nameStart: number, nameEnd: number, end: number];

/** Each match ends at the bracket that opens the test's arguments or parameters. */
const DECLARATION: Record<Language, RegExp> = {
  javascript:
    /(?<![\w$.])(?:(?:t|st|tap|Deno)\.)?[xf]?(?:it|test|specify)(?:\.(?:only|skip|todo|concurrent|serial|sequential|failing|fails|fixme)|\.(?:each|for|skipIf|runIf)\s*(?:\((?:[^()]|\([^()]*\)){0,4000}\)|"[^"]*"))*\s*\((?=\s*(?<name>"[^"]*"|[\w.]+)\s*[,+])/dg,
  python: /^(?<indent>[ \t]*)(?:async )?def (?<name>test\w*)\s*\(/dgm,
  go: /^func (?:\([^()]*\) )?(?<name>(?!TestMain\b)(?:Test|Fuzz)(?![a-z])\w*)\((?=\)|\w* ?\*\w+\.[TFC],?\s*\))/dgm,
  rust: /#\[(?:\w+::)?(?:rs)?test\b[^\]]*\](?:\s*#\[[^\]]*\])*\s*(?:pub )?(?:async )?fn (?<name>\w+)\s*\(/dg,
  java: /@(?:\w+\.)*(?:Parameterized|Repeated)?Test(?:Factory|Template)?\b[^;]{0,2000}?\b(?:void|fun|\w+<[\w<>?, ]+>)\s+(?<name>\w+|"[^"]*")\s*\(/dg,
  csharp:
    /\[(?:\w+\.)*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\b[^;]{0,4000}?\b(?:void|Task|ValueTask)\s+(?<name>\w+)(?:<[\w, ]+>)?\s*\(/dg,
  c: /^[ \t]*(?:(?:TYPED_)?TEST(?:_[FP]|_CASE)?|SCENARIO|BOOST_AUTO_TEST_CASE|START_TEST|(?:static )?void (?=test))(?:\s*\()?(?<name>(?<=\()[^()]{1,300}(?=\))|(?<= )test\w+)[()]/dgm,
};

const ASSERTION: Record<Language, RegExp> = {
  javascript:
    /\b(?:expect|assert)\w*(?:\.\w+)*\s*[(<]|\.should\b|\w\["\s*"\]\(|\b(?:s{0,2}t\d?|tap)\.(?!(?:end|plan|test|pass|comment|skip|todo|teardown|after|before|log|diagnostic)\b)\w+\(/g,
  python: /\bassert\w*|\bpytest\.(?:raises|warns|fail)\b|\bself\.fail\b/g,
  go: /\bt\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require)\w*(?:\.\w+)?\(/g,
  rust: /\b(?:\w*assert\w*|panic)!|\.(?:unwrap|expect)(?:_err)?\(|#\[should_panic|\?;/g,
  java: /\b(?:assert|verify|expect)\w*\s*[(<{]|\bassert\s|\bfail\(|\bexpected\s*=|\bshould[A-Z]\w*/g,
  csharp: /\b\w*Assert\w*(?:\.\w+)*\s*[(<]|\.(?:Should|Verify|Received)\w*\s*[(<]/g,
  c: /\b\w*(?:assert|ASSERT|EXPECT|REQUIRE|CHECK)\w*\s*\(/g,
};

/** Assertions about a constant, which cannot fail. */
const TAUTOLOGY =
  /\b(?:expect|[aA]ssert\w*(?:\.\w+)?!?|t\.\w+|\w*(?:ASSERT|EXPECT)\w*)\((?:t, )?(true|True|\d+)(?:(?:, ?| ===? )\1)?(?:, "\s*")?\)|\bassert (True|\d+)(?: == \2)?\s*$/gm;

/** "It does not throw", which a test checks just by running the code. */
const IMPLIED =
  /\b\w+\.(?:resolves|doesNotThrow|doesNotReject|ifError|error)\(|\bexpect(?=.*\.not\.toThrow\(\))/g;

const CALL = /(?<![\w.])(?!(?:function|async|if|for|while|func|fn|def)\b)[\w.]+(?=!?\()/g;

const RUN_BY_NAME: Record<Language, (path: string) => boolean> = {
  javascript: (path) => isTestPath(path) && !/\.d\.[cm]?ts$/.test(path),
  python: (path) => /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path),
  go: (path) => path.endsWith('_test.go'),
  rust: () => true,
  java: isTestPath,
  csharp: isTestPath,
  c: isTestPath,
};

/** These runners find tests by annotation, in a file of any name. */
const TEST_FRAMEWORK =
  /^(?:import org\.(?:junit|testng)\.|using (?:Xunit|NUnit|.*\.UnitTesting)\b|#include <gtest\/)/m;

/** The source of a file in which a test runner may find tests. */
export function testSourceOf(file: FileVersion | undefined): SourceCode | undefined {
  const language = file && languageOf(file.path);
  if (!language || !(RUN_BY_NAME[language](file.path) || TEST_FRAMEWORK.test(file.text))) return undefined;
  return isFixture(file.path) || isGenerated(file.path) ? undefined : sourceOf(file);
}

/** Whether a line of this file is one whole assertion and nothing else. */
export function isAssertion(line: string, path: string): boolean {
  const language = languageOf(path);
  const statement = line.trim().replace(/^(?:await |self\.)/, '');
  const isWhole =
    statement.split(/[({]/).length === statement.split(/[)}]/).length && !/;|\s=\s/.test(statement);
  return language !== undefined && isWhole && statement.search(ASSERTION[language]) === 0;
}

const testCases = new WeakMap<FileVersion, TestCase[]>();

export function testCasesOf(file: FileVersion | undefined): TestCase[] {
  const source = testSourceOf(file);
  if (!file || !source) return [];
  const cases = testCases.get(file) ?? findTestCases(file, source);
  testCases.set(file, cases);
  return cases;
}

function findTestCases(file: FileVersion, source: SourceCode): TestCase[] {
  const { language, code, text } = source;
  const isHelper = !/[._-](test|spec)\.\w+$/.test(file.path) && /^(export |(module\.)?exports\b)/m.test(code);
  if (language === 'javascript' && isHelper) return [];
  const plain = withoutComments(source);
  const testCase = (
    name: string,
    [offset, nameStart, nameEnd, end]: Span,
    mayBeRemoved: boolean,
  ): TestCase => {
    const body = code.slice(nameEnd, end);
    const meaningful = body.replace(TAUTOLOGY, '');
    const assertions = meaningful.replace(IMPLIED, '(').match(ASSERTION[language])?.length ?? 0;
    const lines = meaningfulLines(plain.slice(offset, nameStart) + plain.slice(nameEnd, end), language);
    return {
      name,
      offset,
      end,
      lines,
      code: body,
      assertions,
      calls: new Set(meaningful.match(CALL)),
      mayBeRemoved,
    };
  };

  const cases = [...code.matchAll(DECLARATION[language])].map((match, index, all) => {
    const [nameStart = 0, nameEnd = 0] = match.indices?.groups?.name ?? [];
    const name = text.slice(nameStart, nameEnd).replace(/^["'`]|["'`]$|\\/g, '');
    const end = bodyEnd(source, match.index + match[0].length - 1, match.groups?.indent?.length ?? 0);
    const body = code.slice(nameEnd, end);
    const isGroup = (all[index + 1]?.index ?? end) < end;
    const isSkipped =
      /^x|\.skip|#\[ignore|@Disabled|@Ignore|\bSkip\s*=|\[Ignore|DISABLED_/.test(match[0]) ||
      /^\s*,\s*\{\s*skip\b/.test(body);
    return testCase(
      name,
      [match.index, nameStart, nameEnd, end],
      isGroup || isSkipped || mayBeHelper(source, name, match.index, body),
    );
  });
  if (cases.length > 0 || language !== 'javascript') return cases;
  // A script of bare assertions is one test.
  const script = testCase(file.path.replace(/.*\/|\.\w+$/gs, ''), [0, 0, 0, code.length], false);
  return script.assertions > 0 ? [script] : [];
}

/** Python and C know a test only by its name, which a fixture, a nested function or a helper may share. */
function mayBeHelper(source: SourceCode, name: string, offset: number, body: string): boolean {
  const { language, code } = source;
  if (language !== 'python' && language !== 'c') return false;
  if (language === 'c') return /^\((?!\s*(?:void\s*)?\)|void \*\*)|^\([^()]*\)\s*;/.test(body);
  const above = code.slice(Math.max(0, offset - 500), offset);
  const { opener } = enclosingBlock(code, code.indexOf('def', offset));
  return (
    /@[\w.]*(?:fixture|contextmanager|property)\b(?:\([^()]*\))?\s*$/.test(above) ||
    /^\s*(?:(?:async )?def |class (?!\w*Test)\w+:)/.test(opener) ||
    (/^\s+(?:return \S|yield\b)/m.test(body) && !/\bassert|\bdef /.test(body)) ||
    calledTestNames(source).has(name)
  );
}

const calledNames = new WeakMap<SourceCode, Set<string>>();

function calledTestNames(source: SourceCode): Set<string> {
  const names = calledNames.get(source) ?? new Set(source.code.match(/(?<!def )\btest\w*(?=\()/g));
  calledNames.set(source, names);
  return names;
}

function bodyEnd({ language, code }: SourceCode, open: number, indent: number): number {
  // A C macro's match ends at the bracket that closes its arguments.
  const closed = code[open] === ')' ? open + 1 : bracketEnd(code, open);
  if (language === 'javascript') return closed;
  // A prototype has no body, and an expression in C# has no braces.
  const braceless = /^\s*(?:=>[^;{]*)?;/.exec(code.slice(closed, closed + 2000));
  if (braceless) return closed + braceless[0].length;
  return language === 'python' ? indentEnd(code, closed, indent) : bracketEnd(code, closed);
}
