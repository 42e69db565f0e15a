import { fit, gap, type Line, lineWidth, span, type Tone } from '../../report/terminal/line.js';

export interface Box {
  columns: number;
  rows: number;
  /** Without a border, a box is only a titled rule, which saves a row on a small screen. */
  hasBorder: boolean;
}

export function inside({ columns, rows, hasBorder }: Box): { columns: number; rows: number } {
  return hasBorder ? { columns: columns - 3, rows: rows - 2 } : { columns: columns - 1, rows: rows - 1 };
}

/** Exactly the box's size. `corner` goes at the right end of the title's row. */
export function drawBox(box: Box, title: Line, corner: string, body: Line[], tone: Tone): Line[] {
  const { columns, rows, hasBorder } = box;
  const room = inside(box);
  const rule = (length: number): string => '─'.repeat(Math.max(0, length));
  const end = [span(corner === '' ? '' : ` ${corner} `, 'faint'), span(hasBorder ? '─╮' : '──', tone)];
  const titleRoom = columns - lineWidth(end) - 4;
  const shownTitle = fit(title, Math.min(titleRoom, lineWidth(title)));
  const top = [
    span(hasBorder ? '╭─ ' : '── ', tone),
    ...shownTitle,
    span(` ${rule(titleRoom - lineWidth(shownTitle))}`, tone),
    ...end,
  ];
  const side = hasBorder ? [span('│', tone)] : [];
  const middle = Array.from({ length: Math.max(0, room.rows) }, (_, index) => [
    ...side,
    ...fit(body[index] ?? [], room.columns),
    gap(1),
    ...side,
  ]);
  const bottom = hasBorder ? [[span(`╰${rule(columns - 2)}╯`, tone)]] : [];
  return [fit(top, columns), ...middle, ...bottom].slice(0, rows);
}

/** Deals out rows in rounds, `weight` at a time, until each has what it wants. */
export function shareRows(total: number, claims: { wanted: number; weight: number }[]): number[] {
  const shares = claims.map(() => 0);
  let left = total;
  for (let round = 0; round < total && left > 0; round++) {
    for (const [index, { wanted, weight }] of claims.entries()) {
      const share = shares[index] ?? 0;
      const more = Math.min(round === 0 ? 1 : weight, wanted - share, left);
      shares[index] = share + more;
      left -= more;
    }
  }
  return shares;
}
