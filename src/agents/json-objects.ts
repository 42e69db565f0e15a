import { stripControlCodes } from '../base/text.js';

export type JsonObject = Record<string, unknown>;

const MAX_OBJECT_CHARACTERS = 4_000_000;
const MAX_OBJECT_LINES = 100_000;
const MAX_OPEN_BRACES = 64;

/** One of these marks an object as a role's answer, not a JSON log line or a quoted file. */
export const ANSWER_KEYS = ['outcome', 'items', 'pass', 'answers'];
const OTHER_ANSWER_KEYS = ['specs', 'note', 'sign', 'followUps'];

/** Tags, and Markdown's marks for emphasis, code and quotations. No line of JSON starts with any. */
const OPENING_MARKUP = /^(?:[\s*_`~>]|(?<=`)json\b|<[\w-]+>){0,40}/i;
/** What may follow an object, less closing tags. A comma or semicolon would make it a part of some code. */
const AFTER_IN_A_MESSAGE = /[^\p{L}\p{N},;]/u;
const AFTER_IN_OUTPUT = /[\s*_`~.!]/;
const CLOSING_TAG = /<\/[\w-]+>$/;
const MAX_TAG_CHARACTERS = 40;

interface Place {
  row: number;
  column: number;
}

/**
 * The answer in a model's message: the last object with an answer's keys, or else the last object. It must start or end
 * a line, markup and punctuation aside, since one in the middle of a sentence is only being talked about.
 */
export function lastObjectIn(message: string): JsonObject | undefined {
  const finder = new ObjectFinder({ afterProse: true });
  const found: { object: JsonObject; line: number }[] = [];
  for (const [line, text] of message.split('\n').entries()) {
    const next = finder.find(text);
    if (!next) continue;
    const firstLine = line - next.lineCount + 1;
    while ((found.at(-1)?.line ?? -1) > firstLine) found.pop();
    found.push({ object: next.object, line });
  }
  const keys = [...ANSWER_KEYS, ...OTHER_ANSWER_KEYS];
  return (found.findLast(({ object }) => keys.some((key) => key in object)) ?? found.at(-1))?.object;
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
  /** The lines since the oldest open brace, without their opening markup. */
  private lines: string[] = [];
  private characters = 0;
  private open: Place[] = [];

  /** With `afterProse`, an object may share its first line or its last with other text. */
  constructor(private readonly options: { afterProse: boolean }) {}

  /** The object that ends with this line, if one does. */
  add(rawLine: string): JsonObject | undefined {
    return this.find(rawLine)?.object;
  }

  find(rawLine: string): { object: JsonObject; lineCount: number } | undefined {
    const isFull = this.characters > MAX_OBJECT_CHARACTERS || this.lines.length > MAX_OBJECT_LINES;
    if (this.open.length === 0 || isFull) {
      this.lines = [];
      this.characters = 0;
      this.open = [];
      if (!rawLine.includes('{')) return undefined;
    }
    const { afterProse } = this.options;
    const line = stripControlCodes(rawLine).trim().replace(OPENING_MARKUP, '');
    this.lines.push(line);
    this.characters += line.length;

    const contentEnd = endOfContent(line, afterProse ? AFTER_IN_A_MESSAGE : AFTER_IN_OUTPUT);
    for (const { start, end } of this.pairBraces(line).slice(-MAX_OPEN_BRACES).reverse()) {
      const endsLine = end >= contentEnd;
      const startsLine = start.column === 0 && (endsLine || !/^\s*[,;]/.test(line.slice(end)));
      if (!(afterProse ? startsLine || endsLine : startsLine && endsLine)) continue;
      const lines = [...this.lines.slice(start.row, -1), line.slice(0, end)];
      const text = lines.join('\n').slice(start.column);
      // Beside other text, empty braces are a part of some code.
      const object = text === '{}' && line !== text ? undefined : parseObject(text);
      if (object) return { object, lineCount: lines.length };
    }
    return undefined;
  }

  /** The pairs that this line closes, inner ones first. */
  private pairBraces(line: string): { start: Place; end: number }[] {
    const pairs: { start: Place; end: number }[] = [];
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
        if (start) pairs.push({ start, end: column + 1 });
      }
    }
    return pairs;
  }
}

function endOfContent(line: string, trailing: RegExp): number {
  let end = line.length;
  while (end > 0) {
    const tag =
      line[end - 1] === '>' && CLOSING_TAG.exec(line.slice(Math.max(0, end - MAX_TAG_CHARACTERS), end));
    if (tag) end -= tag[0].length;
    else if (trailing.test(line.charAt(end - 1))) end -= 1;
    else break;
  }
  return end;
}
