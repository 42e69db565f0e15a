import type { Item } from '../../core/plan/item.js';
import type { TextEdit } from '../format.js';
import { insertAfter, isBlank, replaceInLine } from '../text-edits.js';
import { indentOf, topLevelBlocks } from './blocks.js';
import type { ItemBlock } from './item-block.js';
import type { Outline } from './outline.js';
import type { Section } from './sections.js';
import { labelText } from './title.js';
import { itemLines } from './write.js';

/** Adds items after the last one that is in neither an optional nor a completed section, written like it. */
export function appendItems(
  lines: string[],
  outline: Outline,
  items: Item[],
  keepsPhases: boolean,
): TextEdit {
  const { shape, sections } = outline;
  const listed = outline.blocks.filter(({ ownSection }) => !ownSection);
  const blocks = listed.length > 0 ? listed : outline.blocks;
  const last = blocks.findLast(({ section }) => !closedSection(section));
  const model = last ?? blocks.at(-1);
  const modelLine = (model && lines[model.start]) ?? '';
  const bullet = /^\s*([-*+])/.exec(modelLine)?.[1] ?? '-';
  const margin = last ? ' '.repeat(indentOf(modelLine)) : '';
  const nextLabel = labelGenerator(listed, items);
  const added = items.flatMap((item, at) => {
    const { text, name } = nextLabel(item);
    const box =
      (shape === 'boxes' && !model?.depth) || model?.box
        ? `[${item.done ? 'x' : ' '}] `
        : item.done
          ? '[DONE] '
          : '';
    const layout = { bullet, keepsPhases, showsId: name === item.id };
    if (!model?.depth)
      return itemLines(item, { ...layout, lead: `${margin}${bullet} ${box}${text}`, indent: `${margin}  ` });
    const heading = itemLines(item, {
      ...layout,
      lead: `${'#'.repeat(model.depth)} ${box}${text}`,
      indent: '',
    });
    return last || at > 0 ? ['', ...heading] : heading;
  });
  const text = added.join('\n');
  // Text on the very next line would run on as part of the new item.
  if (last) return insertAfter(lines, last.end - 1, lines[last.end]?.trim() ? `\n${text}\n` : `\n${text}`);

  const lastWritten = lines.findLastIndex((line) => !isBlank(line));
  if (lastWritten === -1) return replaceInLine(0, 0, 0, `${text}\n`);
  const endsInOpenBlock =
    topLevelBlocks([...lines, '', '- probe']).bullets.at(-1)?.start !== lines.length + 1;
  if (endsInOpenBlock) return replaceInLine(0, 0, 0, `${text}\n\n`);
  const closed = closedSection(sections.at(-1));
  const heading = closed ? `${'#'.repeat(Math.min(closed.depth, 2))} More tasks\n\n` : '';
  return insertAfter(lines, lastWritten, `\n\n${heading}${text}`);
}

/** The outermost optional, completed or criteria section around `section`. New items must go outside it. */
function closedSection(section: Section | undefined): Section | undefined {
  const { optional, manual, completed, criteria } = section?.within ?? {};
  const closed = optional ?? manual ?? completed ?? criteria;
  return closed && (closedSection(closed.parent) ?? closed);
}

/** Continues the plan's numbering, if most items have a label. An id that fits the numbering becomes the label. */
function labelGenerator(blocks: ItemBlock[], items: Item[]): (item: Item) => { text: string; name?: string } {
  const labels = blocks.flatMap(({ label }) => label ?? []);
  const last = labels.at(-1);
  if (!last || labels.length * 2 <= blocks.length) return () => ({ text: '' });
  const [, prefix = '', digits = ''] = /^(.*-|T|)(\d+)/.exec(last.name) ?? [];
  const numberOf = (name: string): number =>
    name.startsWith(prefix) ? Number.parseInt(name.slice(prefix.length), 10) || 0 : 0;
  const nameOf = (number: number): string =>
    prefix + String(number).padStart(digits.startsWith('0') || prefix ? digits.length : 0, '0');
  const taken = new Set(labels.map(({ name }) => name));
  const fits = (id: string): boolean =>
    nameOf(numberOf(id)) === id && numberOf(id) < 100_000 && !taken.has(id);
  let highest = [...taken, ...items.map(({ id }) => id).filter(fits)].reduce(
    (most, name) => Math.max(most, numberOf(name)),
    0,
  );
  return ({ id }) => {
    const name = fits(id) ? id : nameOf(++highest);
    return { name, text: labelText({ ...last, name }) };
  };
}
