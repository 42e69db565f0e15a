import { relative } from 'node:path';
import { chooseTag } from '../../plan/choose-tag.js';
import { splitTag, withTag } from '../../plan/tag.js';
import { readPlanFile } from './read-known.js';

export interface PlanFile {
  /** Absolute. */
  path: string;
  /** From the repository's top, with the Taskmaster tag if there is one. */
  name: string;
  /** Unset if the file doesn't exist. */
  bytes?: Uint8Array;
  warnings: string[];
}

/** The plan in the user's checkout, for commands outside a run. `given` is absolute, and may end in a tag. */
export function openPlanFile(root: string, given: string): PlanFile {
  const { path, tag } = splitTag(given);
  const name = withTag(relative(root, path), tag);
  const bytes = readPlanFile(path, name);
  return { path, bytes, ...(bytes ? chooseTag(root, name, bytes) : { name, warnings: [] }) };
}
