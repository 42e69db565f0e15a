import type { Block, Report, Section, Table } from '../document.js';
import { drawTimeline } from '../text-timeline.js';
import { escaped, fenced, line } from './text.js';

const MAX_ROWS = 100;
const MAX_CARDS = 20;

export function toMarkdown({ title, lead, sections }: Report): string {
  return `${[section({ title, blocks: lead }, 1), ...sections.map((each) => section(each, 2))].join('\n\n')}\n`;
}

function section({ title, blocks }: Section, level: number): string {
  return [`${'#'.repeat(level)} ${line(title)}`, ...blocks.flatMap(paragraphsOf)].join('\n\n');
}

function paragraphsOf(block: Block): string[] {
  switch (block.kind) {
    case 'verdict':
      return [`**${escaped(block.label)}:** ${line(block.text)}`];
    case 'figures':
      return table({
        kind: 'table',
        columns: block.figures.map(({ label }) => ({ title: label })),
        rows: [block.figures.map(({ value }) => value)],
      });
    case 'paragraph':
    case 'note':
      return [line(block.text)];
    case 'commands':
      return [fenced(block.lines.join('\n'), 'sh')];
    case 'output':
      return [`${line(block.title)}:`, fenced(block.text, 'text')];
    case 'cards':
      return [
        ...block.cards.slice(0, MAX_CARDS).map((card) => section(card, 3)),
        ...rest(block.cards, MAX_CARDS),
      ];
    case 'table':
      return table(block);
    case 'timeline':
      return [fenced(drawTimeline(block), 'text')];
  }
}

function table({ columns, rows }: Table): string[] {
  const lines = [
    columns.map(({ title }) => line(title)),
    columns.map(({ isFigure }) => (isFigure ? '--:' : '---')),
    ...rows.slice(0, MAX_ROWS).map((row) => row.map(line)),
  ];
  return [lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n'), ...rest(rows, MAX_ROWS)];
}

function rest({ length }: unknown[], shown: number): string[] {
  return length > shown ? [`… and ${length - shown} more. All are in \`supervise report --html FILE\`.`] : [];
}
