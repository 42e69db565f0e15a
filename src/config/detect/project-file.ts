import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanText } from '../../base/encoding.js';

/** The text of a file at the project's top. For detection, one that can't be read isn't there. */
export function projectFile(root: string, name: string): string | undefined {
  try {
    return cleanText(readFileSync(join(root, name)));
  } catch {
    return undefined;
  }
}
