import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { cleanText } from '../../base/encoding.js';
import type { AgentRequest } from '../types.js';

const FILE = '.claude/settings.local.json';

/** In a rule, `/path` starts where its settings file is, and `//path` is absolute. */
const FROM_PROJECT = /^(Read|Edit|Write|Glob|Grep|NotebookEdit)\(\/(?!\/)/;

const rules = z.array(z.string()).optional();
const settingsSchema = z.looseObject({
  env: z.record(z.string(), z.coerce.string()).optional(),
  disabledMcpjsonServers: z.array(z.string()).optional(),
  permissions: z.looseObject({ deny: rules, ask: rules }).optional(),
  hooks: z.record(z.string(), z.array(z.unknown())).optional(),
});

export type LocalSettings = z.infer<typeof settingsSchema>;

/**
 * The user's own settings for the project, such as deny rules. A worktree has its own copy, unless they are in the main checkout
 * of a linked worktree that the user works in.
 */
export function readLocalSettings({ cwd, top = cwd, checkouts = [] }: AgentRequest): LocalSettings {
  const file = checkouts.map((root) => join(root, FILE)).find(existsSync);
  if (file === undefined || existsSync(join(cwd, FILE))) return {};
  try {
    const anchor = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? value.replace(FROM_PROJECT, (start) => `${start}${top}/`) : value;
    return settingsSchema.parse(JSON.parse(cleanText(readFileSync(file)), anchor));
  } catch {
    // Claude also ignores a settings file that it cannot parse.
    return {};
  }
}
