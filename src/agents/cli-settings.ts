import { readFileSync, statSync } from 'node:fs';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { cleanText } from '../base/encoding.js';

/** Claude Code's `.claude.json` grows with use. */
const MAX_BYTES = 64 * 1024 * 1024;

/** A value of another type counts as absent, so that it hides none of its neighbours. */
export const optionalText = z.string().optional().catch(undefined);

export function readJsonSettings<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  return readSettings(path, (text) => schema.parse(parseJson(text)));
}

export function readTomlSettings<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  return readSettings(path, (text) => schema.parse(parseToml(text)));
}

/** Undefined for a file that is missing or broken: the CLI then ignores it too, or reports it itself. */
export function readSettings<Value>(path: string, parse: (text: string) => Value): Value | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_BYTES ? parse(cleanText(readFileSync(path))) : undefined;
  } catch {
    return undefined;
  }
}

/** The values of `--flag VALUE` and `--flag=VALUE`. */
export function valuesOfFlag(args: readonly string[], ...names: string[]): string[] {
  return args.flatMap((arg, at) => {
    if (names.includes(arg)) return args[at + 1] ?? [];
    const name = names.find((flag) => arg.startsWith(`${flag}=`));
    return name === undefined ? [] : arg.slice(name.length + 1);
  });
}
