type Row = { key: string };

/** How far a key moves in a list or a text, in rows. */
export function stepOf(key: string, pageRows: number): number | undefined {
  switch (key) {
    case 'up':
    case 'k':
      return -1;
    case 'down':
    case 'j':
      return 1;
    case 'page-up':
    case 'ctrl-u':
      return -pageRows;
    case 'page-down':
    case 'ctrl-d':
    case ' ':
      return pageRows;
    case 'home':
    case 'g':
      return Number.NEGATIVE_INFINITY;
    case 'end':
    case 'G':
      return Number.POSITIVE_INFINITY;
    default:
      return undefined;
  }
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** The selection in a changing list. It follows its row, unless it is on the first row, where it stays. */
export class Cursor {
  index = 0;
  pageRows = 1;
  private key: string | undefined;
  private top = 0;

  follow(rows: Row[]): void {
    if (this.key === undefined || rows[this.index]?.key === this.key) return;
    const found = rows.findIndex(({ key }) => key === this.key);
    this.move(rows, found < 0 ? 0 : found - this.index);
  }

  move(rows: Row[], step: number): void {
    this.index = clamp(this.index + step, 0, rows.length - 1);
    this.key = this.index === 0 ? undefined : rows[this.index]?.key;
  }

  /** The first row in sight, after scrolling as little as possible. */
  scroll(rowCount: number, pageRows: number): number {
    this.pageRows = Math.max(1, pageRows);
    this.top = clamp(
      clamp(this.top, this.index - this.pageRows + 1, this.index),
      0,
      rowCount - this.pageRows,
    );
    return this.top;
  }
}
