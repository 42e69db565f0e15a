import { UserError } from '../base/user-error.js';
import { type Excess, MAX_DEPTH, TOO_DEEP, tooManyValues, yamlExcess } from '../base/yaml-bounds.js';
import type { OffsetText } from './data/offset-text.js';
import { fileAndLine } from './format.js';

// Each limit is checked before the step whose time and memory it bounds.

export const MAX_PLAN_BYTES = 20 * 1024 * 1024;
const MAX_LINES = 1_000_000;
const MAX_MARKDOWN_ENTRIES = 300_000;
const MAX_JSON_VALUES = 1_000_000;
/** YAML's parser needs several times the memory. */
const MAX_YAML_VALUES = 400_000;

const REMEDY = 'Split it, or move long detail into specs that the items refer to.';
const LINE_END_BYTES = [0x0a, 0x0d];

export function requireSize(byteCount: number, path: string): void {
  if (byteCount > MAX_PLAN_BYTES) throw new UserError(`${path}: the plan is larger than 20 MB`, REMEDY);
}

export function requireFewLines(bytes: Uint8Array, path: string): void {
  if (bytes.length <= MAX_LINES) return;
  for (const lineEnd of LINE_END_BYTES) {
    let count = 0;
    for (let at = bytes.indexOf(lineEnd); at !== -1; at = bytes.indexOf(lineEnd, at + 1))
      if (++count > MAX_LINES) throw new UserError(`${path}: the plan has more than 1,000,000 lines`, REMEDY);
  }
}

export function requireBoundedMarkdown(lines: string[], path: string): void {
  if (lines.length <= MAX_MARKDOWN_ENTRIES) return;
  let count = 0;
  const excess = lines.findIndex(
    (line) => /^\s*(?:[-*+]|\d+[.)]|#+)(?:\s|$)/.test(line) && ++count > MAX_MARKDOWN_ENTRIES,
  );
  if (excess === -1) return;
  throw new UserError(
    `${fileAndLine(path, excess)}: the plan has more than 300,000 list entries and headings`,
    REMEDY,
  );
}

export function requireBoundedYaml(source: OffsetText, path: string): void {
  refuse(yamlExcess(source.text, MAX_YAML_VALUES), source, path);
}

/** For one document, or for one on each line. */
export function requireBoundedJson(source: OffsetText, path: string): void {
  refuse(jsonExcess(source.text), source, path);
}

/** It only finds where tokens start. The parser's own scanner copies all white space, a character at a time. */
function jsonExcess(text: string): Excess | undefined {
  const start = /["[\]{},:]|\/\/.*|\/\*|[^\s"[\]{},:/]+/g;
  let [values, symbols, depth] = [0, 0, 0];
  for (let match = start.exec(text); match; match = start.exec(text)) {
    const { 0: token, index: offset } = match;
    const first = token.charAt(0);
    if (token === '"') start.lastIndex = endOfString(text, offset);
    if (token === '/*') start.lastIndex = endOfComment(text, offset);
    if (first === '/') continue;
    if ('[{'.includes(first)) depth += 1;
    else if (']}'.includes(first)) depth = Math.max(0, depth - 1);
    if (']},:'.includes(first)) symbols += 1;
    else values += 1;
    if (depth > MAX_DEPTH) return { problem: TOO_DEEP, offset };
    if (values > MAX_JSON_VALUES || symbols > 2 * MAX_JSON_VALUES)
      return { problem: tooManyValues(MAX_JSON_VALUES), offset };
  }
  return undefined;
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"' && text[at] !== '\n') at += text[at] === '\\' ? 2 : 1;
  return at + 1;
}

function endOfComment(text: string, start: number): number {
  const close = text.indexOf('*/', start + 2);
  return close === -1 ? text.length : close + 2;
}

function refuse(excess: Excess | undefined, source: OffsetText, path: string): void {
  if (!excess) return;
  throw new UserError(
    `${fileAndLine(path, source.lineAt(excess.offset))}: the plan ${excess.problem}`,
    excess.problem === TOO_DEEP
      ? 'Look there for brackets that are never closed.'
      : 'Split it, or simplify it.',
  );
}
