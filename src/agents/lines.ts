import { StringDecoder } from 'node:string_decoder';

export const MAX_LINE_CHARACTERS = 4_000_000;

/** Turns a stream's chunks into lines. Of an overlong line, only the start is kept. */
export class LineSplitter {
  private readonly decoder = new StringDecoder('utf8');
  private line = '';

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly maxCharacters = MAX_LINE_CHARACTERS,
  ) {}

  write(chunk: Buffer): void {
    if (this.line.length >= this.maxCharacters && !chunk.includes('\n')) return;
    const [first = '', ...rest] = this.decoder.write(chunk).split('\n');
    this.append(first);
    for (const piece of rest) {
      this.flush();
      this.append(piece);
    }
  }

  end(): void {
    this.append(this.decoder.end());
    if (this.line !== '') this.flush();
  }

  private append(piece: string): void {
    this.line += piece.slice(0, this.maxCharacters - this.line.length);
  }

  private flush(): void {
    const line = this.line;
    this.line = '';
    this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
}
