import { escapeRegExp, stripControlCodes } from '../../base/text.js';
import { clamp } from '../cursor.js';
import type { Line, Span, Tone } from '../../report/terminal/line.js';
import { wrap } from '../../report/terminal/width.js';
import type { Size } from '../terminal.js';

export interface Text {
  /** With `isTail`, the last screenful is enough. */
  read(isTail: boolean): Span[];
  /** The text grows at its end, so the pager opens there. */
  isLog: boolean;
}

/** Outside text as a pager's lines. */
export function linesOf(text: string, toneOf: (line: string) => Tone = () => 'plain'): Span[] {
  const lines = stripControlCodes(text).replaceAll('\t', '    ').trimEnd().split('\n');
  return lines.map((line) => ({ text: line, tone: toneOf(line) }));
}

/** Scrolls and searches a text. Like `less`, it holds a log still until the user follows it again. */
export class Pager {
  isFollowing: boolean;
  query = '';
  private size: Size = { columns: 80, rows: 1 };
  private lines: Span[] = [];
  private rows: Span[] = [];
  /** The rows on which a match starts. */
  private matches: number[] = [];
  private match = 0;
  private top = 0;

  constructor(readonly text: Text) {
    this.isFollowing = text.isLog;
  }

  get pageRows(): number {
    return this.size.rows;
  }

  get place(): string {
    if (this.isFollowing) return 'following';
    const range = `${Math.min(this.top + this.size.rows, this.rows.length)}/${this.rows.length}`;
    if (this.query === '') return range;
    const found = this.matches.length === 0 ? 'no match' : `${this.match + 1} of ${this.matches.length}`;
    return `/${this.query.slice(0, 12)} ${found}  ${range}`;
  }

  draw(size: Size): Line[] {
    const isResized = size.columns !== this.size.columns;
    this.size = size;
    if (this.isFollowing) {
      const tail = this.text.read(true).slice(-size.rows);
      return tail
        .flatMap((line) => this.wrapped(line))
        .slice(-size.rows)
        .map((row) => this.marked(row));
    }
    const lines = this.text.isLog ? this.lines : this.text.read(false);
    if (isResized || lines !== this.lines) this.hold(lines);
    this.goTo(this.top);
    return this.rows.slice(this.top, this.top + size.rows).map((row) => this.marked(row));
  }

  scroll(step: number): void {
    if (this.isFollowing && step > 0) return;
    this.stopFollowing();
    this.goTo(this.top + step);
    if (step === Number.POSITIVE_INFINITY) this.isFollowing = this.text.isLog;
  }

  toggleFollowing(): void {
    if (this.isFollowing) this.stopFollowing();
    else this.isFollowing = this.text.isLog;
  }

  /** Goes to the first match from the top of the screen on, or else to the last before it. */
  search(query: string): void {
    this.query = query.toLowerCase();
    this.stopFollowing();
    this.hold(this.lines);
    this.match = this.matches.findIndex((row) => row >= this.top);
    this.nextMatch(0);
  }

  nextMatch(step: number): void {
    this.stopFollowing();
    if (this.matches.length === 0) return;
    this.match = (this.match + step + this.matches.length) % this.matches.length;
    this.goTo((this.matches[this.match] ?? 0) - Math.floor(this.size.rows / 3));
  }

  private stopFollowing(): void {
    if (!this.isFollowing) return;
    this.isFollowing = false;
    this.hold(this.text.read(false));
    this.goTo(this.rows.length);
  }

  private hold(lines: Span[]): void {
    this.lines = lines;
    this.rows = [];
    this.matches = [];
    for (const line of lines) {
      let before = this.query === '' ? -1 : line.text.toLowerCase().indexOf(this.query);
      for (const row of this.wrapped(line)) {
        if (before >= 0 && before < row.text.length) this.matches.push(this.rows.length);
        before -= row.text.length;
        this.rows.push(row);
      }
    }
  }

  private goTo(top: number): void {
    this.top = clamp(top, 0, this.rows.length - this.size.rows);
  }

  private wrapped({ text, tone }: Span): Span[] {
    return wrap(text, this.size.columns).map((row) => ({ text: row, tone }));
  }

  private marked({ text, tone }: Span): Line {
    if (this.query === '') return [{ text, tone }];
    const pattern = new RegExp(`(${escapeRegExp(this.query)})`, 'i');
    return text.split(pattern).map((part, index) => ({ text: part, tone: index % 2 === 1 ? 'alarm' : tone }));
  }
}
