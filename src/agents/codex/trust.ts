import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { AgentRequest } from '../types.js';

const configSchema = z.object({
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })),
});

/**
 * Codex reads a project's `.codex` only if the user trusts it, and treats a worktree as a separate, untrusted
 * project.
 */
export function trustFlags({ cwd, checkouts = [] }: AgentRequest, home: string): string[] {
  const projects = readProjects(join(home, 'config.toml'));
  const level = checkouts.map((root) => projects[root]?.trust_level).find(Boolean);
  return level ? ['-c', `projects={${JSON.stringify(cwd)}={trust_level=${JSON.stringify(level)}}}`] : [];
}

/** An unreadable config counts as empty here, since Codex reports the error itself. */
function readProjects(file: string): z.infer<typeof configSchema>['projects'] {
  try {
    return configSchema.parse(parse(readFileSync(file, 'utf8'))).projects;
  } catch {
    return {};
  }
}
