import { readBeads } from './data/beads.js';
import { readBmad } from './data/bmad.js';
import { readJson } from './data/json.js';
import { readYaml } from './data/yaml.js';
import { MAX_ITEMS, type PlanDocument, tooManyItems } from './format.js';
import { requireFewLines, requireSize } from './limits.js';
import { readMarkdown } from './markdown/format.js';
import { splitTag } from './tag.js';
import { TextFile } from './text-file.js';

export interface ParsedPlan extends PlanDocument {
  file: TextFile;
}

/** Parses a plan file in any format, without checking its ids or dependencies. `name` may end in a tag. */
export function parsePlan(bytes: Uint8Array, name: string): ParsedPlan {
  const { path, tag } = splitTag(name);
  requireSize(bytes.length, path);
  requireFewLines(bytes, path);
  const file = new TextFile(bytes);
  const { lines } = file;
  const document =
    readBeads(lines, path) ??
    readJson(lines, path, tag) ??
    readBmad(lines, path) ??
    readYaml(lines, path) ??
    readMarkdown(lines, path);
  const excess = document.entries[MAX_ITEMS];
  if (excess) throw tooManyItems(path, excess.line);
  return { ...document, file };
}
