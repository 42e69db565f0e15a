import { hang, indent, linesOf, section, table, wrapLine } from '../terminal/layout.js';
import { type Line, span, type Tone } from '../terminal/line.js';
import { type Block, inlinesOf, type Report, type Tone as ReportTone, type Text } from './document.js';
import { flat, formatShare } from './format.js';
import { drawTimeline } from './text-timeline.js';

const TONES: Record<ReportTone, Tone> = { good: 'good', bad: 'bad', busy: 'accent', idle: 'warn' };
const OUTPUT_LINES = 12;

export function toTerminal({ title, lead, sections }: Report, columns: number): Line[] {
  const body = (blocks: Block[]): Line[] =>
    blocks.flatMap((block, index) => [
      ...(block.kind === 'table' && blocks[index - 1]?.kind === 'table' ? [[]] : []),
      ...blockLines(block, columns),
    ]);
  return [
    ...wrapLine([span(title, 'title')], columns),
    ...body(lead),
    ...sections.flatMap(({ title, blocks }) => section(title, body(blocks))),
  ];
}

function blockLines(block: Block, columns: number): Line[] {
  switch (block.kind) {
    case 'verdict':
      return wrapLine([span(`${block.label}: `, TONES[block.tone]), span(block.text)], columns);
    case 'figures':
      return table(
        block.figures.map(({ label, value }) => [[span(label, 'faint')], [span(value)]]),
        columns,
      );
    case 'paragraph':
      return wrapLine(lineOf(block.text), columns);
    case 'note':
      return wrapLine(lineOf(block.text, 'faint'), columns);
    case 'commands':
      return block.lines.flatMap((line) => hang([span('  $ ', 'faint')], [span(line, 'accent')], columns));
    case 'output': {
      const lines = linesOf(block.text, 'faint');
      const more = lines.length > OUTPUT_LINES ? linesOf('…', 'faint') : [];
      return indent([...lines.slice(0, OUTPUT_LINES), ...more], 2, columns);
    }
    case 'cards':
      return block.cards.flatMap(({ title, blocks }) => [
        ...wrapLine([span(title, 'strong')], columns),
        ...indent(
          blocks.flatMap((each) => blockLines(each, columns - 2)),
          2,
          columns,
        ),
        [],
      ]);
    case 'table': {
      const heading = block.columns.map(({ title }) => [span(title, 'faint')]);
      const figures = block.columns.flatMap(({ isFigure }, index) => (isFigure ? index : []));
      return table([heading, ...block.rows.map((row) => row.map((text) => lineOf(text)))], columns, figures);
    }
    case 'timeline':
      return indent(linesOf(drawTimeline(block, columns)), 0, columns);
  }
}

function lineOf(text: Text, tone: Tone = 'plain'): Line {
  const parts = inlinesOf(text).filter(
    (part) => typeof part === 'string' || !('code' in part && part.isRedundant),
  );
  return parts.map((part, index) => {
    if (typeof part === 'string') return span(index === 0 ? flat(part).trimStart() : flat(part), tone);
    return 'code' in part ? span(flat(part.code), 'accent') : span(formatShare(part.share), tone);
  });
}
