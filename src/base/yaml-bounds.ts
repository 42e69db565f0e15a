import { CST, Lexer } from 'yaml';

export const MAX_DEPTH = 100;
const MAX_ALIASES = 1000;

/** The parser spends memory on these too, though they hold no value. */
const SYMBOLS_PER_VALUE = 2;

export interface Excess {
  /** Ends the sentence "the file…". */
  problem: string;
  offset: number;
}

export function tooManyValues(maxValues: number): string {
  return `has more than ${maxValues.toLocaleString('en-US')} keys and values`;
}

export const TOO_DEEP = `is nested more than ${MAX_DEPTH} deep`;

/** Where a YAML text passes our bounds, if it does. This builds nothing, whereas a parse of such a text takes minutes. */
export function yamlExcess(text: string, maxValues: number): Excess | undefined {
  let [offset, values, symbols, aliases, flowDepth, lineDepth] = [0, 0, 0, 0, 0, 0];
  let isInScalar = false;
  /** The indents of the blocks that are open, and where the present line starts if it has had only spaces. */
  const indents: number[] = [];
  let lineStart: number | undefined = 0;
  for (const token of new Lexer().lex(text)) {
    const type: ReturnType<typeof CST.tokenType> = isInScalar ? null : CST.tokenType(token);
    isInScalar = type === 'scalar';
    // These three mark a place, and stand for no text.
    if (isInScalar || type === 'doc-mode' || type === 'flow-error-end') continue;
    if (lineStart !== undefined && flowDepth === 0 && !isSpacing(type)) {
      while ((indents.at(-1) ?? -1) >= offset - lineStart) indents.pop();
      indents.push(offset - lineStart);
      lineDepth = 0;
    }
    if (token.endsWith('\n')) lineStart = offset + token.length;
    else if (type !== 'space') lineStart = undefined;
    switch (type) {
      case 'flow-map-start':
      case 'flow-seq-start':
        flowDepth += 1;
        symbols += 1;
        break;
      case 'flow-map-end':
      case 'flow-seq-end':
        flowDepth = Math.max(0, flowDepth - 1);
        symbols += 1;
        break;
      case 'seq-item-ind':
      case 'explicit-key-ind':
      case 'map-value-ind':
        if (flowDepth === 0) lineDepth += 1;
        symbols += 1;
        break;
      case 'newline':
      case 'space':
      case 'comment':
        break;
      case 'alias':
        aliases += 1;
        break;
      case 'comma':
        symbols += 1;
        break;
      default:
        values += 1;
    }
    if (indents.length + lineDepth + flowDepth > MAX_DEPTH) return { problem: TOO_DEEP, offset };
    if (aliases > MAX_ALIASES) return { problem: 'has more than 1,000 aliases', offset };
    if (values > maxValues || symbols > maxValues * SYMBOLS_PER_VALUE)
      return { problem: tooManyValues(maxValues), offset };
    offset += token.length;
  }
  return undefined;
}

function isSpacing(type: string | null): boolean {
  return type === 'space' || type === 'newline' || type === 'comment';
}
