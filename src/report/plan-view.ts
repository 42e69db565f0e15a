import { groupBy } from '../base/group-by.js';
import { listOf, oneLine, plural } from '../base/text.js';
import { chainLengths } from '../core/plan/graph.js';
import type { Item } from '../core/plan/item.js';

/** Two stages of n items take n² ids to spell out. */
const MAX_IMPLIED_IDS = 100_000;

/** How a plan was read: its open items in waves, each wave waiting only for those before it. */
export function planText(
  name: string,
  { format, items, warnings }: { format: string; items: Item[]; warnings: string[] },
): string {
  const waves = wavesOf(items.filter(({ done, skipped }) => !done && !skipped));
  const open = waves.flat().length;
  const skipped = items.filter((item) => !item.done && item.skipped);
  const widest = waves.reduce((most, wave) => Math.max(most, wave.length), 0);
  const counts = `${plural(open, 'item')} open, ${items.length - open - skipped.length} done${skipped.length > 0 ? `, ${skipped.length} skipped` : ''}.`;
  const shape = open > 0 ? ` They take ${plural(waves.length, 'step')}, up to ${widest} at once.` : '';
  return [
    `${oneLine(name)} (${format}): ${counts}${shape}`,
    ...waves.flatMap((wave, index) => ['', `Step ${index + 1}`, ...wave.map(row)]),
    ...(skipped.length > 0 ? ['', 'Skipped', ...skipped.map(row)] : []),
    ...(warnings.length > 0 ? ['', ...warnings.map((warning) => `Warning: ${oneLine(warning, 400)}`)] : []),
  ].join('\n');
}

/** The items with the previous stage's ids added to `after`, unless that would take too many. */
export function withImpliedOrder(items: Item[]): Item[] {
  const previous = new Map<number | undefined, string[]>();
  let awaited: string[] = [];
  let stillOpen: string[] = [];
  for (const [stage, members] of stagesOf(items.filter(({ skipped }) => !skipped))) {
    previous.set(stage, awaited);
    const ids = members.map(({ id }) => id);
    // A stage that is all done holds nothing back, so the last one with open items is named too.
    awaited = members.every(({ done }) => done) ? [...stillOpen, ...ids] : ids;
    if (members.some(({ done }) => !done))
      stillOpen = members.filter(({ done }) => !done).map(({ id }) => id);
  }
  const impliedBy = ({ stage, skipped }: Item): string[] => (!skipped && previous.get(stage)) || [];
  if (items.reduce((count, item) => count + impliedBy(item).length, 0) > MAX_IMPLIED_IDS) return items;
  return items.map((item) => ({ ...item, after: [...new Set([...item.after, ...impliedBy(item)])] }));
}

function stagesOf(items: Item[]): [number, Item[]][] {
  const staged = items.filter(({ stage }) => stage !== undefined);
  const stages = groupBy(staged, ({ stage = 0 }) => stage);
  return [...stages].sort(([a], [b]) => a - b);
}

function wavesOf(open: Item[]): Item[][] {
  // One node stands for the end of each stage. No id has a space, so its name is free.
  const stages = stagesOf(open);
  const ends = stages.map(([stage, members]) => ({
    id: `stage ${stage}`,
    after: members.map(({ id }) => id),
  }));
  const endBefore = new Map(stages.map(([stage], at) => [stage as number | undefined, ends[at - 1]?.id]));
  const nodes: { id: string; after: string[]; item?: Item }[] = [
    ...open.map((item) => ({
      item,
      id: item.id,
      after: [...item.after, endBefore.get(item.stage) ?? []].flat(),
    })),
    ...ends,
  ];

  const lengths = chainLengths(nodes);
  const depths = new Map<string, number>();
  const waves: Item[][] = [];
  // A prerequisite starts a longer chain than whatever waits for it, so it is measured first.
  for (const node of nodes.toSorted((a, b) => (lengths.get(b.id) ?? 0) - (lengths.get(a.id) ?? 0))) {
    const before = node.after.reduce((most, id) => Math.max(most, depths.get(id) ?? 0), 0);
    depths.set(node.id, node.item ? before + 1 : before);
    if (!node.item) continue;
    waves[before] ??= [];
    waves[before].push(node.item);
  }
  return waves;
}

function row({ id, title, after, skipped }: Item): string {
  const note = skipped ?? (after.length > 0 && `after ${listOf(after, 6)}`);
  return `  ${oneLine(id)}: ${oneLine(title, 80)}${note ? `  (${oneLine(note)})` : ''}`;
}
