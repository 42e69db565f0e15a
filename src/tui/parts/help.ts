import { hang, indent, linesOf, section } from '../../report/terminal/layout.js';
import { fit, type Line, span } from '../../report/terminal/line.js';
import { laidOutText, Pager } from './pager.js';

const GROUP_COLUMNS = 38;

export type KeyGroups = Record<string, [keys: string, meaning: string][]>;

/** Groups of keys, side by side as far as they fit, and then any facts. */
export function helpPager(groups: KeyGroups, facts: string[] = []): Pager {
  const blocks = Object.entries(groups).map(([title, entries]): Line[] => {
    const keyColumns = Math.max(...entries.map(([keys]) => keys.length)) + 2;
    return [
      [span(title, 'strong')],
      ...entries.flatMap(([keys, meaning]) =>
        hang([span(keys.padEnd(keyColumns), 'title')], [span(meaning)], GROUP_COLUMNS - 1),
      ),
    ];
  });
  return new Pager(
    laidOutText(({ columns }) => {
      const across = Math.max(1, Math.floor(columns / GROUP_COLUMNS));
      const lines: Line[] = [];
      for (let first = 0; first < blocks.length; first += across) {
        const band = blocks.slice(first, first + across);
        if (first > 0) lines.push([]);
        for (let row = 0; band.some((block) => row < block.length); row++)
          lines.push(band.flatMap((block) => fit(block[row] ?? [], GROUP_COLUMNS)));
      }
      return [
        ...lines,
        ...section(
          'This run',
          indent(
            facts.flatMap((fact) => linesOf(fact.trim())),
            0,
            columns,
          ),
          'strong',
        ),
      ];
    }),
  );
}
