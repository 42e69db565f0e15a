/** A cell's text without its padding, and where in the line it starts. */
export interface Cell {
  text: string;
  column: number;
}

/** The cells of a table's line. marked gives their text too, but not their places. */
export function cellsOf(line: string): Cell[] {
  const cells: Cell[] = [];
  let start = 0;
  for (const part of line.split(/(?<!\\)\|/)) {
    const text = part.trim();
    cells.push({ text, column: start + (text === '' ? Math.min(1, part.length) : part.search(/\S/)) });
    start += part.length + 1;
  }
  return cells.slice(cells[0]?.text === '' ? 1 : 0, cells.at(-1)?.text === '' ? -1 : undefined);
}

/** The text as it is shown, without comments, bold type or a strike-through. */
export function shownText(cell: Cell | undefined): string {
  const text = cell?.text ?? '';
  const comment = text.indexOf('<!--');
  return (comment === -1 ? text : text.slice(0, comment))
    .replace(/\*\*|~~/g, '')
    .replaceAll('\\|', '|')
    .trim();
}
