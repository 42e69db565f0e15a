import { type Line, lineWidth, span, spread } from '../../report/terminal/line.js';

export interface Hint {
  key: string;
  label: string;
}

const ONE_ROW_FROM = 150;
const ALWAYS: Hint[] = [
  { key: '?', label: 'keys' },
  { key: 'q', label: 'quit' },
];

export function hints(list: Hint[]): Line {
  return list.flatMap(({ key, label }) => [span(` ${key} `, 'title'), span(`${label} `, 'faint')]);
}

export function footerRows(columns: number): number {
  return columns < ONE_ROW_FROM ? 2 : 1;
}

/** As many whole hints as fit, from the first. */
export function footerLines(list: Hint[], columns: number): Line[] {
  const always = hints(ALWAYS);
  const left = [...list];
  const take = (room: number): Line => {
    const line: Line = [];
    while (left.length > 0 && lineWidth([...line, ...hints(left.slice(0, 1))]) <= room) {
      line.push(...hints(left.splice(0, 1)));
    }
    return line;
  };
  const upper = footerRows(columns) > 1 ? [take(columns)] : [];
  return [...upper, spread(take(columns - lineWidth(always) - 1), always, columns)];
}
