import type { TextEdit } from '../format.js';
import type { Position } from '../text-file.js';

/** The characters from `start` up to `end`. */
export interface OffsetRange {
  start: number;
  end: number;
}

/** A file as one string, for parsers that give offsets. */
export class OffsetText {
  readonly text: string;
  private readonly lineStarts: number[] = [];

  /** `parsed` is `lines` as the parser is to see them, where that needs another indentation. */
  constructor(
    private readonly lines: string[],
    private readonly parsed = lines,
  ) {
    this.text = parsed.join('\n');
    let offset = 0;
    for (const line of parsed) {
      this.lineStarts.push(offset);
      offset += line.length + 1;
    }
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  startOfLine(line: number): number {
    return this.lineStarts[line] ?? this.text.length + 1;
  }

  endOfLineAt(offset: number): number {
    return this.startOfLine(this.lineAt(offset) + 1) - 1;
  }

  /** The indentation of the line, as the file has it. */
  indentAt(offset: number): string {
    return /^\s*/.exec(this.lines[this.lineAt(offset)] ?? '')?.[0] ?? '';
  }

  /** What a sticky pattern matches at `offset`. */
  matchAt(offset: number, sticky: RegExp): string | undefined {
    sticky.lastIndex = offset;
    return sticky.exec(this.text)?.[0];
  }

  /** `offset`, moved back over white space. */
  beforeSpace(offset: number): number {
    let at = offset;
    while (/\s/.test(this.text[at - 1] ?? '')) at--;
    return at;
  }

  replace({ start, end }: OffsetRange, text: string): TextEdit {
    return { from: this.position(start), to: this.position(end), text };
  }

  insert(offset: number, text: string): TextEdit {
    return this.replace({ start: offset, end: offset }, text);
  }

  private position(offset: number): Position {
    const line = this.lineAt(offset);
    const added = (this.parsed[line]?.length ?? 0) - (this.lines[line]?.length ?? 0);
    return { line, column: Math.max(0, offset - this.startOfLine(line) - added) };
  }
}
