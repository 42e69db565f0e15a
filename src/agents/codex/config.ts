import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../adapter.js';
import { readTomlSettings } from '../cli-settings.js';

const configSchema = z.object({
  sandbox_mode: z.string().optional(),
  mcp_servers: z
    .record(z.string(), z.object({ default_tools_approval_mode: z.string().optional() }))
    .optional(),
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).optional(),
});

export type CodexConfig = z.infer<typeof configSchema>;

export function codexHome(cwd: string, env: Environment): string {
  return resolve(cwd, env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex'));
}

export function readConfig(home: string): CodexConfig {
  return readTomlSettings(join(home, 'config.toml'), configSchema) ?? {};
}
