import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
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

/** Node 20's parser takes comments, stray lines and margins for the start of the next name. */
function variablesIn(text: string): EnvFile['variables'] {
  const parsed = parseEnv(`${text.replace(/^[ \t]*#.*/gm, '')}\n`) as EnvFile['variables'];
  return Object.fromEntries(
    Object.entries(parsed).map(([name, value]) => [name.trim().split(/\s/).at(-1), value]),
  );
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
