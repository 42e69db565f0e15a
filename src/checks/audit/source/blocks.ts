/** How far to look for the line that opens a block. */
const MAX_LOOKBACK_CHARACTERS = 4000;

const BRANCH = /^\W*(if|elif|else|unless|case|default|switch|match|catch|except)\b|\bif\b|(&&|\|\||\?)\s*$/;

export interface EnclosingBlock {
  /** The line, or the start of the line, that opens the block. Empty at the top of a file. */
  opener: string;
  /** Whether the statement is the first in its block. */
  isFirst: boolean;
  isInBranch: boolean;
}

/** The block around the statement at `offset`, found by indentation, which works in every language. */
export function enclosingBlock(code: string, offset: number): EnclosingBlock {
  const lines = code.slice(Math.max(0, offset - MAX_LOOKBACK_CHARACTERS), offset).split('\n');
  const lead = lines.pop() ?? '';
  if (lead.trim() !== '')
    return { opener: lead, isFirst: !lead.includes(';'), isInBranch: BRANCH.test(lead) };

  // Skip blank lines and docstrings, which are not statements.
  const filled = lines.filter((line) => /[^\s"]/.test(line));
  const index = filled.findLastIndex((line) => indentOf(line) < lead.length);
  const opener = filled[index] ?? '';
  return { opener, isFirst: index === filled.length - 1, isInBranch: BRANCH.test(opener) };
}

/** The offset after the bracket that closes the one at `open`. */
export function bracketEnd(code: string, open: number): number {
  let depth = 0;
  for (let offset = open; offset < code.length; offset++) {
    const character = code[offset];
    if (character === '(' || character === '{') depth++;
    else if ((character === ')' || character === '}') && --depth === 0) return offset + 1;
  }
  return code.length;
}

/** How many braces are open at each of these offsets, which are in order. */
export function braceDepths(code: string, offsets: number[]): number[] {
  let [depth, at] = [0, 0];
  return offsets.map((offset) => {
    for (; at < offset; at++) depth += Number(code[at] === '{') - Number(code[at] === '}');
    return depth;
  });
}

/** The offset of the first line after `start` that is indented by no more than `indent`. */
export function indentEnd(code: string, start: number, indent: number): number {
  const outdented = new RegExp(`\\n[ \\t]{0,${indent}}[^\\s"]`, 'g');
  outdented.lastIndex = start;
  return outdented.exec(code)?.index ?? code.length;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
