import stringWidth from 'string-width';

/** Latin text and the symbols that we draw with: one column a character, with no need to find graphemes. */
const NARROW = /^[ -~\u00a1-\u00ac\u00ae-\u024f…←↑→↓─│╭╮╰╯━▸●○◆✓✗┌├└·]*$/;
const KEPT_WIDTHS = 10_000;
/** Room for joined emoji and stacked accents. Splitting into graphemes slows with the length of the whole text. */
const MAX_UNITS_PER_COLUMN = 8;

const segmenter = new Intl.Segmenter();
const widths = new Map<string, number>();

export function widthOf(text: string): number {
  return head(text, Number.POSITIVE_INFINITY).width;
}

/** The longest start of `text` that fits in `columns`. */
export function head(text: string, columns: number): { text: string; width: number } {
  if (NARROW.test(text.slice(0, columns + 1))) {
    const start = text.slice(0, columns);
    return { text: start, width: start.length };
  }
  let width = 0;
  let length = 0;
  for (const { segment } of segmenter.segment(text.slice(0, columns * MAX_UNITS_PER_COLUMN))) {
    const next = width + graphemeWidth(segment);
    if (next > columns) break;
    width = next;
    length += segment.length;
  }
  return { text: text.slice(0, length), width };
}

/** Breaks at spaces where it can. wrap-ansi takes seconds over a long log. */
export function wrap(text: string, columns: number): string[] {
  const rows: string[] = [];
  let rest = text;
  do {
    let { length } = head(rest, columns).text;
    if (length < rest.length) {
      const afterSpace = rest.slice(0, length).lastIndexOf(' ') + 1;
      length = afterSpace > length / 2 ? afterSpace : Math.max(1, length);
    }
    rows.push(rest.slice(0, length));
    rest = rest.slice(length);
  } while (rest !== '');
  return rows;
}

function graphemeWidth(grapheme: string): number {
  let width = widths.get(grapheme);
  if (width === undefined) {
    if (widths.size >= KEPT_WIDTHS) widths.clear();
    width = stringWidth(grapheme);
    widths.set(grapheme, width);
  }
  return width;
}
