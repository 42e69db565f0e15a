import { join } from 'node:path';
import { z } from 'zod';
import { readJsonSettings, readTomlSettings } from '../../agents/cli-settings.js';

const JSON_FILES = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.mcp.json',
  '.gemini/settings.json',
  'opencode.json',
  'opencode.jsonc',
];
const TOML_FILES = ['.codex/config.toml'];

/** Each text in the project's settings for agent CLIs, as a variable named after its key. */
export function textsInCliSettings(root: string): Record<string, string>[] {
  return [
    ...JSON_FILES.map((file) => readJsonSettings(join(root, file), z.unknown())),
    ...TOML_FILES.map((file) => readTomlSettings(join(root, file), z.unknown())),
  ].flatMap(textsIn);
}

function textsIn(settings: unknown): Record<string, string>[] {
  if (typeof settings !== 'object' || settings === null) return [];
  return Object.entries(settings).flatMap(([key, value]) => {
    if (typeof value !== 'string') return textsIn(value);
    // `{env:NAME}` and `{file:PATH}` only say where the value is.
    if (/\{(env|file):|\$\{?[A-Z_]/.test(value)) return [];
    return key.toLowerCase() === 'authorization' ? { TOKEN: value.replace(/^\w+ /, '') } : { [key]: value };
  });
}
