import type { FileVersion } from '../diff.js';
import { isSnapshot, isTestFile } from '../paths.js';

export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'csharp' | 'c';

export interface SourceCode {
  language: Language;
  text: string;
  /** The text with comments and the insides of strings turned to spaces. Offsets and lines are the same. */
  code: string;
  comments: { offset: number; text: string }[];
}

/** Nobody writes a larger file by hand. */
export const MAX_SOURCE_BYTES = 2 * 2 ** 20;

const EXTENSIONS: [Language, RegExp][] = [
  ['javascript', /\.[cm]?[jt]sx?$/],
  ['python', /\.py$/],
  ['go', /\.go$/],
  ['rust', /\.rs$/],
  // Kotlin has Java's comments, strings and test annotations.
  ['java', /\.(java|kt)$/],
  ['csharp', /\.cs$/],
  ['c', /\.([ch](pp|xx)?|cc|hh)$/],
];

const OTHER_LANGUAGE =
  /\.(rb|php|swift|scala|groovy|dart|exs?|erl|hs|ml|fs|vb|clj[sc]?|lua|p[lm]|[rR]|jl|zig|nim|cr|elm|mm?|sol|vue|svelte|ps1|f90|adb)$/;
const DATA =
  /\.(json\w?|ya?ml|toml|ini|cfg|xml|html?|css|mdx?|rst|txt|csv|log|out|env|png|jpg|svg|\w+proj|sln|properties|map)$|\.env\./;

// A closing delimiter is optional, so that a broken file is still read in one pass.
const SLASH_COMMENT = /(?<comment>\/\/.*|\/\*[\s\S]*?(?:\*\/|$))/;
const DOUBLE_QUOTED = /"(?:[^"\\\n]+|\\[\s\S])*"?/;
const SINGLE_QUOTED = /'(?:[^'\\\n]+|\\[\s\S])*'?/;
const TEMPLATE = /`(?:[^`\\$]+|\\[\s\S]|\$\{(?:[^`{}]|`[^`]{0,500}`|\{[^`{}]{0,500}\}){0,500}\}|\$)*`?/;
const REGEX_LITERAL =
  /\/(?<=(?:[(,=:[!&|?;{]|=>|return)\s{0,40}\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\//;
const TRIPLE_QUOTED = /(?<quotes>"""|''')(?:\\[\s\S]|[^\\])*?(?:\k<quotes>|$)/;
const RUST_STRING = /\bb?r(?<hashes>#*)"[\s\S]*?(?:"\k<hashes>|$)|"(?:[^"\\]+|\\[\s\S])*"?|'(?:[^'\\]|\\.)'/;
const TEXT_BLOCK = /"""[\s\S]*?(?:"""|$)/;
const VERBATIM_STRING = /@\$?"(?:[^"]+|"")*"?/;
const RAW_C_STRING = /\bR"(?<mark>\w{0,16})\([\s\S]*?(?:\)\k<mark>"|$)/;
const CHARACTER = /'(?:[^'\\\n]|\\.[^'\n]{0,8})'/;

const NOT_CODE: Record<Language, RegExp> = {
  javascript: anyOf(SLASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED, TEMPLATE, REGEX_LITERAL),
  python: anyOf(/(?<comment>#.*)/, TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED),
  go: anyOf(SLASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED, /`[^`]*`?/),
  rust: anyOf(SLASH_COMMENT, RUST_STRING),
  java: anyOf(SLASH_COMMENT, TEXT_BLOCK, DOUBLE_QUOTED, CHARACTER, /`[^`\n]*`/),
  csharp: anyOf(SLASH_COMMENT, VERBATIM_STRING, TEXT_BLOCK, DOUBLE_QUOTED, CHARACTER),
  c: anyOf(SLASH_COMMENT, RAW_C_STRING, DOUBLE_QUOTED, CHARACTER),
};

const sources = new WeakMap<FileVersion, SourceCode>();

export function languageOf(path: string): Language | undefined {
  return EXTENSIONS.find(([, extension]) => extension.test(path))?.[0];
}

/** Code that `sourceOf` can't read: a well-known language, or a file of tests in any language at all. */
export function isUnreadSource(path: string): boolean {
  if (languageOf(path) || isSnapshot(path)) return false;
  return (
    OTHER_LANGUAGE.test(path) ||
    (isTestFile(path) && !DATA.test(path) && !languageOf(path.replace(/\.\w+$/, '')))
  );
}

/** Undefined for a file in no known language, or one too large to read as source. */
export function sourceOf(file: FileVersion): SourceCode | undefined {
  const language = languageOf(file.path);
  if (!language || file.sizeBytes > MAX_SOURCE_BYTES) return undefined;
  const source = sources.get(file) ?? maskCommentsAndStrings(file.text, language);
  sources.set(file, source);
  return source;
}

function maskCommentsAndStrings(text: string, language: Language): SourceCode {
  const comments: SourceCode['comments'] = [];
  let code = '';
  for (const { 0: token, index, groups } of text.matchAll(NOT_CODE[language])) {
    const blank = token.replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
    const isComment = groups?.comment !== undefined;
    if (isComment) comments.push({ offset: index, text: token });
    code += text.slice(code.length, index);
    code += isComment || token.length < 2 ? blank : `"${blank.slice(1, -1)}"`;
  }
  return { language, text, comments, code: code + text.slice(code.length) };
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
}
