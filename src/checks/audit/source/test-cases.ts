import type { FileVersion } from '../diff.js';
import { isFixture, isGenerated, isTestPath } from '../paths.js';
import { bracketEnd, indentEnd } from './blocks.js';
import { type Language, languageOf, type SourceCode, sourceOf } from './source.js';

export interface TestCase {
  name: string;
  offset: number;
  /** What follows its name, without comments or the insides of strings. */
  code: string;
  assertions: number;
  /** The functions that it calls, such as `assert.equal`. */
  calls: Set<string>;
  /** The test only groups other tests, or is sometimes skipped, so deleting it is not a certain finding. */
  mayBeRemoved: boolean;
}

/** Each match ends at the bracket that opens the test's arguments or parameters. */
const DECLARATION: Record<Language, RegExp> = {
  javascript:
    /(?<![\w$.])(?:(?:t|st|tap|Deno)\.)?[xf]?(?:it|test|specify)(?:\.(?:only|skip|todo|concurrent|serial|sequential|failing|fails|fixme)|\.(?:each|for|skipIf|runIf)\s*(?:\((?:[^()]|\([^()]*\)){0,4000}\)|"[^"]*"))*\s*\((?=\s*(?<name>"[^"]*"|[\w.]+)\s*[,+])/dg,
  python: /^(?<indent>[ \t]*)(?:async )?def (?<name>test\w*)\s*\(/dgm,
  go: /^func (?:\([^()]*\) )?(?<name>(?:Test|Fuzz)\w*)\(/dgm,
  rust: /#\[(?:\w+::)?(?:rs)?test\b[^\]]*\](?:\s*#\[[^\]]*\])*\s*(?:pub )?(?:async )?fn (?<name>\w+)\s*\(/dg,
};

const ASSERTION: Record<Language, RegExp> = {
  javascript:
    /\b(?:expect|assert)\w*(?:\.\w+)*\s*[(<]|\.should\b|\w\["\s*"\]\(|\b(?:s{0,2}t\d?|tap)\.(?!(?:end|plan|test|pass|comment|skip|todo|teardown|after|before|log|diagnostic)\b)\w+\(/g,
  python: /\bassert\w*|\bpytest\.(?:raises|warns|fail)\b|\bself\.fail\b/g,
  go: /\bt\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require)\w*(?:\.\w+)?\(/g,
  rust: /\b(?:\w*assert\w*|panic)!|\.(?:unwrap|expect)(?:_err)?\(|#\[should_panic|\?;/g,
};

/** Assertions about a constant, which cannot fail. */
const TAUTOLOGY =
  /\b(?:expect|assert\w*(?:\.\w+)?!?|t\.\w+)\((?:t, )?(true|True|\d+)(?:(?:, ?| ===? )\1)?(?:, "\s*")?\)|\bassert (True|\d+)(?: == \2)?\s*$/gm;

/** "It does not throw", which a test checks just by running the code. */
const IMPLIED =
  /\b\w+\.(?:resolves|doesNotThrow|doesNotReject|ifError|error)\(|\bexpect(?=.*\.not\.toThrow\(\))/g;

const CALL = /(?<![\w.])(?!(?:function|async|if|for|while|func|fn|def)\b)[\w.]+(?=!?\()/g;

const RUN_BY_NAME: Record<Language, (path: string) => boolean> = {
  javascript: (path) => isTestPath(path) && !/\.d\.[cm]?ts$/.test(path),
  python: (path) => /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path),
  go: (path) => path.endsWith('_test.go'),
  rust: () => true,
};

/** The source of a file in which a test runner may find tests. */
export function testSourceOf(file: FileVersion | undefined): SourceCode | undefined {
  const language = file && languageOf(file.path);
  if (!language || !RUN_BY_NAME[language](file.path)) return undefined;
  return isFixture(file.path) || isGenerated(file.path) ? undefined : sourceOf(file);
}

export function testCasesOf(file: FileVersion | undefined): TestCase[] {
  const source = testSourceOf(file);
  if (!file || !source) return [];
  const { language, code, text } = source;
  const isHelper = !/[._-](test|spec)\.\w+$/.test(file.path) && /^(export |(module\.)?exports\b)/m.test(code);
  if (language === 'javascript' && isHelper) return [];
  const testCase = (name: string, offset: number, body: string, mayBeRemoved: boolean): TestCase => {
    const meaningful = body.replace(TAUTOLOGY, '');
    const assertions = meaningful.replace(IMPLIED, '(').match(ASSERTION[language])?.length ?? 0;
    return { name, offset, code: body, assertions, calls: new Set(meaningful.match(CALL)), mayBeRemoved };
  };

  const cases = [...code.matchAll(DECLARATION[language])].map((match, index, all) => {
    const [nameStart = 0, nameEnd = 0] = match.indices?.groups?.name ?? [];
    const name = text.slice(nameStart, nameEnd).replace(/^["'`]|["'`]$|\\/g, '');
    const end = bodyEnd(source, match.index + match[0].length - 1, match.groups?.indent?.length ?? 0);
    const body = code.slice(nameEnd, end);
    const isGroup = (all[index + 1]?.index ?? end) < end;
    const isSkipped = /^x|\.skip|#\[ignore/.test(match[0]) || /^\s*,\s*\{\s*skip\b/.test(body);
    return testCase(name, match.index, body, isGroup || isSkipped);
  });
  if (cases.length > 0 || language !== 'javascript') return cases;
  // A script of bare assertions is one test.
  const script = testCase(file.path.replace(/.*\/|\.\w+$/gs, ''), 0, code, false);
  return script.assertions > 0 ? [script] : [];
}

function bodyEnd({ language, code }: SourceCode, open: number, indent: number): number {
  const closed = bracketEnd(code, open);
  if (language === 'javascript') return closed;
  return language === 'python' ? indentEnd(code, closed, indent) : bracketEnd(code, closed);
}
