import { UserError } from '../base/user-error.js';
import { readBeads } from './data/beads.js';
import { readJson } from './data/json.js';
import { readYaml } from './data/yaml.js';
import { MAX_ITEMS, type PlanDocument, tooManyItems } from './format.js';
import { readMarkdown } from './markdown/format.js';
import { TextFile } from './text-file.js';

export const MAX_PLAN_BYTES = 20 * 1024 * 1024;

export interface ParsedPlan extends PlanDocument {
  file: TextFile;
}

/** Parses a plan file in any format, without checking its ids or dependencies. */
export function parsePlan(bytes: Uint8Array, path: string): ParsedPlan {
  if (bytes.length > MAX_PLAN_BYTES) {
    throw new UserError(
      `${path}: the plan is larger than 20 MB`,
      'Split it, or move long detail into specs that the items refer to.',
    );
  }
  const file = new TextFile(bytes);
  const { lines } = file;
  const document =
    readBeads(lines, path) ?? readJson(lines, path) ?? readYaml(lines, path) ?? readMarkdown(lines, path);
  const excess = document.entries[MAX_ITEMS];
  if (excess) throw tooManyItems(path, excess.line);
  return { ...document, file };
}
