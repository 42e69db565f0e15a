import { stripControlCodes } from '../base/text.js';

export type JsonObject = Record<string, unknown>;

const MAX_OBJECT_CHARACTERS = 4_000_000;
const MAX_OBJECT_LINES = 100_000;
const MAX_OPEN_BRACES = 64;

/** The last JSON object in a model's message, even one that follows prose on its line. */
export function lastObjectIn(message: string): JsonObject | undefined {
  const finder = new ObjectFinder({ afterProse: true });
  return message
    .split('\n')
    .reduce<JsonObject | undefined>((last, line) => finder.add(line) ?? last, undefined);
}

export function parseObject(text: string): JsonObject | undefined {
  if (!/^\s*\{\s*["}]/.test(text)) return undefined;
  try {
    return JSON.parse(text) as JsonObject;
  } catch {
    return undefined;
  }
}

/**
 * Finds JSON objects among other output, on one line or several. It only pairs braces: JSON.parse is the
 * judge. A stray brace does no harm, since every pair is tried by itself.
 */
export class ObjectFinder {
  /** The lines since the oldest open brace. */
  private lines: string[] = [];
  private characters = 0;
  private open: { row: number; column: number }[] = [];

  constructor(private readonly options: { afterProse: boolean }) {}

  /** The object that ends with this line, if one does. */
  add(rawLine: string): JsonObject | undefined {
    const isFull = this.characters > MAX_OBJECT_CHARACTERS || this.lines.length > MAX_OBJECT_LINES;
    if (this.open.length === 0 || isFull) {
      this.lines = [];
      this.characters = 0;
      this.open = [];
      if (!rawLine.includes('{')) return undefined;
    }
    const line = stripControlCodes(rawLine)
      .trim()
      .replace(/^`{1,3}(?:json)?\s*|\s?`{1,3}$/g, '');
    this.lines.push(line);
    this.characters += line.length;

    const start = this.pairBraces(line);
    if (!start || (start.column > 0 && !this.options.afterProse)) return undefined;
    const text = this.lines.slice(start.row).join('\n').slice(start.column);
    // After other text, empty braces are the end of a line of code.
    return start.column > 0 && text === '{}' ? undefined : parseObject(text);
  }

  /** Returns where the brace opened that the line's last character closes. */
  private pairBraces(line: string): { row: number; column: number } | undefined {
    let isInString = false;
    for (let column = 0; column < line.length; column++) {
      const character = line[column];
      if (isInString) {
        if (character === '\\') column++;
        else if (character === '"') isInString = false;
      } else if (character === '"') {
        isInString = this.open.length > 0;
      } else if (character === '{') {
        if (this.open.push({ row: this.lines.length - 1, column }) > MAX_OPEN_BRACES) this.open.shift();
      } else if (character === '}') {
        const start = this.open.pop();
        if (column === line.length - 1) return start;
      }
    }
    return undefined;
  }
}
