import type { FileVersion } from '../diff.js';

export type Language = 'javascript' | 'python' | 'go' | 'rust';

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
];

// A closing delimiter is optional, so that a broken file is still read in one pass.
const SLASH_COMMENT = /(?<comment>\/\/.*|\/\*[\s\S]*?(?:\*\/|$))/;
const DOUBLE_QUOTED = /"(?:[^"\\\n]+|\\[\s\S])*"?/;
const SINGLE_QUOTED = /'(?:[^'\\\n]+|\\[\s\S])*'?/;
const TEMPLATE = /`(?:[^`\\$]+|\\[\s\S]|\$\{(?:[^`{}]|`[^`]{0,500}`|\{[^`{}]{0,500}\}){0,500}\}|\$)*`?/;
const REGEX_LITERAL =
  /\/(?<=(?:[(,=:[!&|?;{]|=>|return)\s{0,40}\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\//;
const TRIPLE_QUOTED = /(?<quotes>"""|''')(?:\\[\s\S]|[^\\])*?(?:\k<quotes>|$)/;
const RUST_STRING = /\bb?r(?<hashes>#*)"[\s\S]*?(?:"\k<hashes>|$)|"(?:[^"\\]+|\\[\s\S])*"?|'(?:[^'\\]|\\.)'/;

const NOT_CODE: Record<Language, RegExp> = {
  javascript: anyOf(SLASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED, TEMPLATE, REGEX_LITERAL),
  python: anyOf(/(?<comment>#.*)/, TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED),
  go: anyOf(SLASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED, /`[^`]*`?/),
  rust: anyOf(SLASH_COMMENT, RUST_STRING),
};

const sources = new WeakMap<FileVersion, SourceCode>();

export function languageOf(path: string): Language | undefined {
  return EXTENSIONS.find(([, extension]) => extension.test(path))?.[0];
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
