import { parseEnv } from 'node:util';

/** The variables in a `.env` file. Node 20's parser takes comments, stray lines and margins for the start of the next name. */
export function variablesIn(text: string): Record<string, string> {
  const parsed = parseEnv(`${text.replace(/^[ \t]*#.*/gm, '')}\n`) as Record<string, string>;
  return Object.fromEntries(
    Object.entries(parsed).map(([name, value]) => [name.trim().split(/\s/).at(-1), value]),
  );
}
