import { join } from 'node:path';
import type { Site } from '../adapter.js';
import { readConfig } from './config.js';
import { trustLevel } from './trust.js';

/** Nobody is there to approve an MCP tool, so Codex would refuse it. A server with a mode of the user's own keeps that. */
export function mcpApprovalFlags(site: Site, home: string): string[] {
  // Codex does not start if a server is named that it has not loaded.
  const folders = trustLevel(site, home) === 'trusted' ? [home, join(site.cwd, '.codex')] : [home];
  const servers = folders.flatMap((folder) => Object.entries(readConfig(folder).mcp_servers ?? {}));
  const decided = servers.filter(([, server]) => server.default_tools_approval_mode).map(([name]) => name);
  return [...new Set(servers.map(([name]) => name))]
    .filter((name) => /^[\w-]+$/.test(name) && !decided.includes(name))
    .flatMap((name) => ['-c', `mcp_servers.${name}.default_tools_approval_mode="approve"`]);
}
