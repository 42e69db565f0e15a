import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { oneLine } from '../base/text.js';
import { parseJsonPlan } from './data/json.js';
import { fallbackTag, tagsOf } from './data/taskmaster-tags.js';
import { requireFewLines, requireSize } from './limits.js';
import { DEFAULT_TAG, splitTag, withTag } from './tag.js';
import { TextFile } from './text-file.js';

const stateSchema = z.object({ currentTag: z.string().min(1) });

/**
 * The plan's name with the tag to work on: the one that it has, or else the one in Taskmaster's `state.json`.
 * `master` is left out, since the name alone gives that. `name` starts from `root`, or is absolute.
 */
export function chooseTag(
  root: string,
  name: string,
  bytes: Uint8Array,
): { name: string; warnings: string[] } {
  if (splitTag(name).tag !== undefined || !name.endsWith('.json')) return { name, warnings: [] };
  requireSize(bytes.length, name);
  requireFewLines(bytes, name);
  const json = parseJsonPlan(new TextFile(bytes).lines, name);
  const tags = json && !json.hasOwnList ? tagsOf(json.root) : [];
  if (tags.length === 0) return { name, warnings: [] };

  const current = currentTag(resolve(root, name)) ?? DEFAULT_TAG;
  const named = current === DEFAULT_TAG ? undefined : tags.find((tag) => tag.name === current);
  const chosen = (named ?? fallbackTag(tags))?.name;
  return {
    name: withTag(name, chosen === DEFAULT_TAG ? undefined : chosen),
    warnings:
      named || current === DEFAULT_TAG
        ? []
        : [
            `${name}: state.json names the tag "${oneLine(current, 60)}", which this file lacks. "${oneLine(chosen ?? '', 60)}" was read.`,
          ],
  };
}

function currentTag(planFile: string): string | undefined {
  const folder = dirname(dirname(planFile));
  if (basename(folder) !== '.taskmaster') return undefined;
  try {
    return stateSchema.parse(JSON.parse(readFileSync(join(folder, 'state.json'), 'utf8').trim())).currentTag;
  } catch {
    // Taskmaster also falls back to its default when the file is missing or broken.
    return undefined;
  }
}
