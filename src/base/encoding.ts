type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

/** A place in decoded text. Both count from 0; a column is a UTF-16 code unit. */
export interface Position {
  line: number;
  column: number;
}

/** A file as an editor saved it, read as a clean one, with the way back to its bytes. */
export interface SavedText {
  /** Without byte order mark or line ends, and with every kind of space as a plain one. */
  lines: string[];
  byteOffset(position: Position): number;
  /** Clean text as this file would hold it. */
  encode(text: string): Uint8Array;
}

const LINE_END = /\r\n|\r|\n/g;
const ODD_SPACE = /[\u00a0\u2007\u2028\u2029\u202f]/g;
const UTF8 = new TextEncoder();
const STRICT_UTF8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** The text of a file, whatever its encoding, line ends and spaces. */
export function cleanText(bytes: Uint8Array): string {
  return decode(bytes).lines.join('\n');
}

export function decode(bytes: Uint8Array): SavedText {
  const { encoding, bomBytes } = sniff(bytes);
  const { text, legacyLines } = decodeBody(bytes.subarray(bomBytes), encoding);
  const saved = text.split(LINE_END);
  const lineEnds = text.match(LINE_END) ?? [];
  const byteLength = (part: string, line: number): number => {
    if (encoding !== 'utf-8') return part.length * 2;
    return legacyLines.has(line) ? part.length : UTF8.encode(part).length;
  };
  const lineStarts = [bomBytes];
  const isLegacy = legacyLines.size > 0 && saved.every((line, at) => legacyLines.has(at) || isAscii(line));
  return {
    lines: saved.map(plainSpaces),
    byteOffset({ line, column }: Position): number {
      for (let at = lineStarts.length - 1; at < line; at++) {
        lineStarts.push((lineStarts[at] ?? 0) + byteLength(`${saved[at]}${lineEnds[at]}`, at));
      }
      return (lineStarts[line] ?? 0) + byteLength(saved[line]?.slice(0, column) ?? '', line);
    },
    encode: (clean: string): Uint8Array =>
      encodeAs(clean.replaceAll('\n', lineEnds[0] ?? '\n'), isLegacy ? 'windows-1252' : encoding),
  };
}

export function plainSpaces(text: string): string {
  return text.replace(ODD_SPACE, ' ');
}

function sniff(bytes: Uint8Array): { encoding: Encoding; bomBytes: number } {
  const [first, second, third] = bytes;
  if (first === 0xef && second === 0xbb && third === 0xbf) return { encoding: 'utf-8', bomBytes: 3 };
  if (first === 0xff && second === 0xfe) return { encoding: 'utf-16le', bomBytes: 2 };
  if (first === 0xfe && second === 0xff) return { encoding: 'utf-16be', bomBytes: 2 };
  // Without a mark, UTF-16 shows in the zero half of its ASCII characters.
  const sample = bytes.subarray(0, 1024);
  const zeros = (parity: number): number =>
    sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) <= sample.length / 16) return { encoding: 'utf-8', bomBytes: 0 };
  return { encoding: odd > even ? 'utf-16le' : 'utf-16be', bomBytes: 0 };
}

/** A line that isn't UTF-8 is read as Windows-1252, so one stray byte doesn't garble the whole file. */
function decodeBody(body: Uint8Array, encoding: Encoding): { text: string; legacyLines: Set<number> } {
  const legacyLines = new Set<number>();
  const whole =
    encoding === 'utf-8' ? asUtf8(body) : new TextDecoder(encoding, { ignoreBOM: true }).decode(body);
  if (whole !== undefined) return { text: whole, legacyLines };
  // Some Node 20 releases decode Windows-1252 as Latin-1 unless asked to stream.
  const legacy = new TextDecoder('windows-1252').decode(body, { stream: true });
  let line = 0;
  const text = legacy.replace(/([^\r\n]+)|\r\n?|\n/g, (match, content: string | undefined, at: number) => {
    if (content === undefined) line++;
    if (isAscii(match)) return match;
    const decoded = asUtf8(body.subarray(at, at + match.length));
    if (decoded === undefined) legacyLines.add(line);
    return decoded ?? match;
  });
  return { text, legacyLines };
}

function asUtf8(bytes: Uint8Array): string | undefined {
  try {
    return STRICT_UTF8.decode(bytes);
  } catch {
    return undefined;
  }
}

function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

function encodeAs(text: string, encoding: Encoding): Uint8Array {
  if (encoding === 'utf-8') return UTF8.encode(text);
  if (encoding === 'windows-1252') {
    // Text that the old encoding can't hold goes in as UTF-8, which reads back line by line.
    const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
    return decodeBody(bytes, 'utf-8').text === text ? bytes : UTF8.encode(text);
  }
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at++)
    view.setUint16(at * 2, text.charCodeAt(at), encoding === 'utf-16le');
  return new Uint8Array(view.buffer);
}
