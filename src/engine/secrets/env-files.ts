import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { variablesIn } from '../../agents/env-file.js';
import { cleanText } from '../../base/encoding.js';

const ENV_FILE = /(^|\/)(\.env(rc|\.[^/]+)?|[^/]+\.env|\.dev\.vars)$/;
const MAX_ENV_FILE_BYTES = 1024 * 1024;

export interface EnvFile {
  path: string;
  variables: Record<string, string>;
}

/** The `.env` files among `paths`. One that cannot be read cannot be copied either, and is left out. */
export function readEnvFiles(root: string, paths: Iterable<string>): EnvFile[] {
  return [...paths]
    .filter((path) => ENV_FILE.test(path))
    .flatMap((path) => {
      const text = textOf(join(root, path));
      return text === undefined ? [] : [{ path, variables: variablesIn(text) }];
    });
}

function textOf(file: string): string | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_ENV_FILE_BYTES) return undefined;
    return cleanText(readFileSync(file));
  } catch {
    return undefined;
  }
}
