import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { AgentRequest } from '../types.js';

const configSchema = z.object({
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })),
});

/** Codex reads a project's `.codex` only if the person trusts it, and takes a worktree for a project of its own. */
export function trustFlags({ cwd, checkouts = [] }: AgentRequest, home: string): string[] {
  const projects = readProjects(join(home, 'config.toml'));
  const level = checkouts.map((root) => projects[root]?.trust_level).find(Boolean);
  return level ? ['-c', `projects={${JSON.stringify(cwd)}={trust_level=${JSON.stringify(level)}}}`] : [];
}

/** Codex itself says what is wrong with a file that does not read. */
function readProjects(file: string): z.infer<typeof configSchema>['projects'] {
  try {
    return configSchema.parse(parse(readFileSync(file, 'utf8'))).projects;
  } catch {
    return {};
  }
}
