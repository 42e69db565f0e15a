import type { Site } from '../adapter.js';
import { readConfig } from './config.js';

/**
 * Codex reads a project's `.codex` only if the user trusts it, and treats a worktree as a separate, untrusted
 * project.
 */
export function trustFlags(site: Site, home: string): string[] {
  const level = trustLevel(site, home);
  return level
    ? ['-c', `projects={${JSON.stringify(site.top ?? site.cwd)}={trust_level=${JSON.stringify(level)}}}`]
    : [];
}

export function trustLevel({ checkouts = [] }: Site, home: string): string | undefined {
  const { projects = {} } = readConfig(home);
  return checkouts.map((root) => projects[root]?.trust_level).find(Boolean);
}
