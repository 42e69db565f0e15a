import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { windows1252fromString } from '@exodus/bytes/single-byte.js';
import { utf8fromStringLoose } from '@exodus/bytes/utf8.js';
import { utf16fromStringLoose } from '@exodus/bytes/utf16.js';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

export const LINE_END = /\r\n|\r|\n/g;
const ODD_SPACE = /[\u00a0\u2007\u2028\u2029\u202f]/g;

const ENCODERS: Record<Encoding, (text: string) => Uint8Array> = {
  'utf-8': utf8fromStringLoose,
  'utf-16le': (text) => utf16fromStringLoose(text, 'uint8-le'),
  'utf-16be': (text) => utf16fromStringLoose(text, 'uint8-be'),
  'windows-1252': windows1252fromString,
};

/** The text of a file, without a byte order mark, with `\n` for line ends and with plain spaces. */
export function cleanText(bytes: Uint8Array): string {
  return plainSpaces(new TextDecoder(detectEncoding(bytes)).decode(bytes).replace(LINE_END, '\n'));
}

export function plainSpaces(text: string): string {
  return text.replace(ODD_SPACE, ' ');
}

export function detectEncoding(bytes: Uint8Array): Encoding {
  return getBOMEncoding(bytes) ?? detectUtf16(bytes) ?? (isMostlyUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

/** Keeps a byte order mark. Bytes that are invalid in the encoding become U+FFFD. */
export function decode(bytes: Uint8Array, encoding: Encoding): string {
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
}

/** Throws if the encoding is Windows-1252 and lacks one of the characters. */
export function encode(text: string, encoding: Encoding): Uint8Array {
  return ENCODERS[encoding](text);
}

/** UTF-16 that has no byte order mark. iconv-lite finds the byte order. */
function detectUtf16(bytes: Uint8Array): Encoding | undefined {
  if (!bytes.includes(0)) return undefined;
  // Few files get this far, so iconv-lite is kept out of the start-up.
  const iconv: typeof import('iconv-lite') = createRequire(import.meta.url)('iconv-lite');
  const text = iconv.decode(bytes, 'utf-16');
  // A stray NUL in another encoding makes one ASCII character at most.
  if (!/[ -~]{2}/.test(text)) return undefined;
  return text === iconv.decode(bytes, 'utf-16le') ? 'utf-16le' : 'utf-16be';
}

/** Charset detectors take UTF-8 with one stray byte for Windows-1252, which garbles every other accent. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return true;
  const nonAscii = decode(bytes, 'utf-8').replace(/\p{ASCII}+/gu, '');
  return nonAscii.replaceAll('\ufffd', '').length >= nonAscii.length / 2;
}
