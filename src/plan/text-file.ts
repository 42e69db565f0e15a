import { decode, detectEncoding, type Encoding, encode, LINE_END, plainSpaces } from '../base/encoding.js';

/** A place in decoded text. Both count from 0; a column is a UTF-16 code unit. */
export interface Position {
  line: number;
  column: number;
}

const BYTE_ORDER_MARK = '\ufeff';
const REPLACEMENT_CHARACTER = '\ufffd';

/** A file's lines, and where each character lies in its bytes, so that an edit can leave all other bytes alone. */
export class TextFile {
  /** Without the byte order mark or line ends, and with plain spaces. */
  readonly lines: string[];
  private readonly encoding: Encoding;
  private readonly text: string;
  private readonly rawLines: string[];
  private knownLineEnds: string[] | undefined;
  /** Byte offsets, computed as far as the last line that was asked for. */
  private readonly lineStarts: number[];

  constructor(private readonly bytes: Uint8Array) {
    this.encoding = detectEncoding(bytes);
    this.text = decode(bytes, this.encoding);
    const mark = this.text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.rawLines = this.text.slice(mark.length).split(LINE_END);
    this.lineStarts = [this.endOf(mark, 0)];
    this.lines = plainSpaces(this.text) === this.text ? this.rawLines : this.rawLines.map(plainSpaces);
  }

  private get lineEnds(): string[] {
    this.knownLineEnds ??= this.text.match(LINE_END) ?? [];
    return this.knownLineEnds;
  }

  byteOffset({ line, column }: Position): number {
    const { lineStarts, rawLines, lineEnds } = this;
    for (let at = lineStarts.length - 1; at < line; at++) {
      lineStarts.push(this.endOf(`${rawLines[at]}${lineEnds[at]}`, lineStarts[at] ?? 0));
    }
    return this.endOf(rawLines[line]?.slice(0, column) ?? '', lineStarts[line] ?? 0);
  }

  /** `text` in this file's encoding and line ends. */
  encode(text: string): Uint8Array {
    return encode(text.replaceAll('\n', this.lineEnds[0] ?? '\n'), this.encoding);
  }

  canEncode(text: string): boolean {
    try {
      this.encode(text);
      return true;
    } catch {
      return false;
    }
  }

  toUtf8(): Uint8Array {
    return encode(this.text, 'utf-8');
  }

  /** The byte offset just past `part` of the text, which begins at the byte offset `start`. */
  private endOf(part: string, start: number): number {
    let high = Math.min(start + encode(part, this.encoding).length, this.bytes.length);
    if (!part.includes(REPLACEMENT_CHARACTER)) return high;
    // In UTF-8 a replacement character stands for one to three bytes, so search for where `part` ends.
    let low = Math.min(
      start + encode(part.replaceAll(REPLACEMENT_CHARACTER, '?'), this.encoding).length,
      high,
    );
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (decode(this.bytes.subarray(start, middle), this.encoding).length > part.length) high = middle - 1;
      else low = middle;
    }
    return low;
  }
}
