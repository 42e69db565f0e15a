import { escapeRegExp } from '../../base/text.js';
import { wrapLine } from '../../report/terminal/layout.js';
import type { Line } from '../../report/terminal/line.js';
import { textOf } from '../../report/terminal/line.js';
import type { Size } from '../terminal.js';
import { clamp, stepOf } from './cursor.js';

export interface Text {
  /** With `isTail`, the last screenful is enough. It returns the same array for as long as nothing has changed. */
  read(size: Size, isTail: boolean): Line[];
  /** The text grows at its end, so the pager opens there. */
  isLog: boolean;
}

/** A text that is laid out again only when the size, or what `version` returns, has changed. */
export function laidOutText(layOut: (size: Size) => Line[], version: () => unknown = () => 0): Text {
  let last: { key: unknown[]; lines: Line[] } | undefined;
  return {
    isLog: false,
    read(size) {
      const key = [size.columns, size.rows, version()];
      if (!last?.key.every((part, index) => part === key[index])) last = { key, lines: layOut(size) };
      return last.lines;
    },
  };
}

/** Scrolls and searches a text. Like `less`, it holds a log still until the user follows it again. */
export class Pager {
  isFollowing: boolean;
  query = '';
  private size: Size = { columns: 80, rows: 1 };
  private lines: Line[] = [];
  private rows: Line[] = [];
  /** The rows on which a match starts. */
  private matches: number[] = [];
  private match = 0;
  private top = 0;

  constructor(readonly text: Text) {
    this.isFollowing = text.isLog;
  }

  get place(): string {
    if (this.isFollowing) return 'following';
    const range = `${Math.min(this.top + this.size.rows, this.rows.length)}/${this.rows.length}`;
    if (this.query === '') return this.rows.length > this.size.rows ? range : '';
    const found = this.matches.length === 0 ? 'no match' : `${this.match + 1} of ${this.matches.length}`;
    return `/${this.query.slice(0, 12)} ${found}  ${range}`;
  }

  draw(size: Size): Line[] {
    const isResized = size.columns !== this.size.columns;
    this.size = size;
    if (this.isFollowing) {
      const tail = this.text.read(size, true).slice(-size.rows);
      return tail
        .flatMap((line) => wrapLine(line, this.size.columns))
        .slice(-size.rows)
        .map((row) => this.marked(row));
    }
    const lines = this.text.isLog ? this.lines : this.text.read(size, false);
    if (isResized || lines !== this.lines) this.hold(lines);
    this.goTo(this.top);
    return this.rows.slice(this.top, this.top + size.rows).map((row) => this.marked(row));
  }

  /** Returns whether the key was one of a pager's. */
  press(key: string): boolean {
    const step = stepOf(key, this.size.rows);
    if (step !== undefined) this.scroll(step);
    else if (key === 'n' || key === 'N') this.nextMatch(key === 'n' ? 1 : -1);
    else if (key === 'f') this.toggleFollowing();
    else return false;
    return true;
  }

  private scroll(step: number): void {
    if (this.isFollowing && step > 0) return;
    this.stopFollowing();
    this.goTo(this.top + step);
    if (step === Number.POSITIVE_INFINITY) this.isFollowing = this.text.isLog;
  }

  private toggleFollowing(): void {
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

  private nextMatch(step: number): void {
    this.stopFollowing();
    if (this.matches.length === 0) return;
    this.match = (this.match + step + this.matches.length) % this.matches.length;
    this.goTo((this.matches[this.match] ?? 0) - Math.floor(this.size.rows / 3));
  }

  private stopFollowing(): void {
    if (!this.isFollowing) return;
    this.isFollowing = false;
    this.hold(this.text.read(this.size, false));
    this.goTo(this.rows.length);
  }

  private hold(lines: Line[]): void {
    this.lines = lines;
    this.rows = [];
    this.matches = [];
    for (const line of lines) {
      let before = this.query === '' ? -1 : textOf(line).toLowerCase().indexOf(this.query);
      for (const row of wrapLine(line, this.size.columns)) {
        if (before >= 0 && before < textOf(row).length) this.matches.push(this.rows.length);
        before -= textOf(row).length;
        this.rows.push(row);
      }
    }
  }

  private goTo(top: number): void {
    this.top = clamp(top, 0, this.rows.length - this.size.rows);
  }

  private marked(row: Line): Line {
    if (this.query === '') return row;
    const pattern = new RegExp(`(${escapeRegExp(this.query)})`, 'i');
    return row.flatMap(({ text, tone }) =>
      text.split(pattern).map((part, index) => ({ text: part, tone: index % 2 === 1 ? 'alarm' : tone })),
    );
  }
}
