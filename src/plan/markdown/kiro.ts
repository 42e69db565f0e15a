import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { fileAndLine } from '../format.js';
import { stagesByKey } from '../order.js';
import type { ItemBlock } from './item-block.js';
import type { MarkdownTask } from './task.js';

const numbers = z.array(z.union([z.string(), z.number()]));
const wavesSchema = z.object({
  waves: z.array(z.union([numbers, z.object({ tasks: numbers }).transform(({ tasks }) => tasks)])),
});

/** Makes "2.1" part of the "2." before it, where it isn't indented. */
export function withSubtasks(blocks: ItemBlock[]): ItemBlock[] {
  const parents: ItemBlock[] = [];
  for (const block of blocks) {
    const parent = parents.at(-1);
    const prefix = parent?.label && `${parent.label.name.replace(/\.0$/, '')}.`;
    if (parent && prefix && parent.section === block.section && block.label?.name.startsWith(prefix))
      parent.end = block.end;
    else parents.push({ ...block });
  }
  return parents;
}

/**
 * In order, or by the fenced `{"waves": […]}` block. Waves name subtasks, and a task runs in its first subtask's
 * wave.
 */
export function kiroStages(
  tasks: MarkdownTask[],
  lines: string[],
  path: string,
): { stages: number[]; warnings: string[] } {
  const inOrder = stagesByKey(tasks.map(() => undefined));
  const line = lines.findIndex((text) => /^\s*(?:\{\s*)?"waves"\s*:/.test(text));
  if (line === -1) return { stages: inOrder, warnings: [] };
  const start = lines.findLastIndex((text, at) => at < line && /^\s*(?:```|~~~)/.test(text)) + 1;
  const waves = wavesSchema.safeParse(
    parseOrUndefined(
      lines
        .slice(start)
        .join('\n')
        .split(/^\s*(?:```|~~~)/m, 1)[0] ?? '',
    ),
  ).data?.waves;
  if (!waves) {
    return {
      stages: inOrder,
      warnings: [`${fileAndLine(path, line)}: these waves can't be read, so the tasks go in order.`],
    };
  }

  const firstWave = new Map<string | undefined, number>();
  let isSpread = false;
  for (const [wave, names] of waves.entries()) {
    for (const parent of names.map((name) => String(name).split('.')[0])) {
      if (!firstWave.has(parent)) firstWave.set(parent, wave);
      isSpread ||= firstWave.get(parent) !== wave;
    }
  }
  // A task in no wave, such as a checkpoint, runs alone after all that are written above it.
  let latest = -1;
  const ranks = tasks.map(({ label }, at) => {
    const wave = firstWave.get(label);
    latest = Math.max(latest, wave ?? latest);
    return wave ?? latest + (at + 1) / (tasks.length + 1);
  });
  const stageOf = new Map([...new Set(ranks)].sort((a, b) => a - b).map((rank, at) => [rank, at + 1]));
  return {
    stages: ranks.map((rank) => stageOf.get(rank) ?? 1),
    warnings: isSpread
      ? [`${fileAndLine(path, line)}: a task whose subtasks are in several waves runs whole, in the first.`]
      : [],
  };
}

function parseOrUndefined(json: string): unknown {
  try {
    return parse(json);
  } catch {
    return undefined;
  }
}
