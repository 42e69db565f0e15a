import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assetPath } from '../../base/asset-path.js';
import { shellQuote } from '../../base/text.js';
import { mayWrite } from '../../core/agents/roles.js';
import type { AgentRequest } from '../types.js';
import { WRITE_TOOLS } from './approval.js';
import { rulesOnCheckouts } from './checkout-rules.js';
import type { LocalSettings } from './local-settings.js';
import { readProjectState } from './project-state.js';

const APPROVAL_HOOK = assetPath('dist/agents/claude/approval-hook.js');

const ALLOWED = ['Bash', 'Read', 'Skill', 'WebFetch', 'WebSearch'];
/** Not the default set: some of those wait for a person, leave the worktree, or schedule work that outlives the attempt. */
const WRITER_TOOLS = [
  ...ALLOWED,
  ...WRITE_TOOLS,
  ...['Grep', 'Glob', 'Agent', 'LSP', 'ToolSearch', 'ListMcpResourcesTool', 'ReadMcpResourceTool'],
];

// No shell and no MCP server, since the user's own allow rules would let either write.
const READ_ONLY_FLAGS = [
  ...['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob,Agent'],
  '--strict-mcp-config',
];

export interface Permissions {
  flags: string[];
  settings: LocalSettings;
}

/** The flags and the `--settings` that give a role its tools. */
export function permissionsFor(request: AgentRequest, local: LocalSettings): Permissions {
  const moved = rulesOnCheckouts(request);
  const permissions = {
    ...local.permissions,
    deny: [...(local.permissions?.deny ?? []), ...moved.deny],
    ask: [...(local.permissions?.ask ?? []), ...moved.ask],
  };
  const settings = moved.deny.length + moved.ask.length > 0 ? { ...local, permissions } : local;
  return mayWrite(request.role) ? writerPermissions(request, settings) : { flags: READ_ONLY_FLAGS, settings };
}

/** All that the user's own Claude can do in the checkout, short of what their `deny` and `ask` rules name. */
function writerPermissions(request: AgentRequest, local: LocalSettings): Permissions {
  const { cwd, top = cwd, env, scratch, checkouts = [] } = request;
  const { mcpServers, disabledMcpServers, disabledMcpjsonServers } = readProjectState(checkouts, env);
  const servers = Object.entries(mcpServers).filter(([name]) => !disabledMcpServers.includes(name));
  // In a file, because a server's definition may hold a key.
  const serversFile = join(scratch, 'mcp-servers.json');
  if (servers.length > 0)
    writeFileSync(serversFile, JSON.stringify({ mcpServers: Object.fromEntries(servers) }), { mode: 0o600 });

  const command = [process.execPath, APPROVAL_HOOK, top].map(shellQuote).join(' ');
  const approval = { hooks: [{ type: 'command', command, timeout: 30 }] };
  const declined = [
    ...(local.disabledMcpjsonServers ?? []),
    ...disabledMcpjsonServers,
    ...disabledMcpServers,
  ];
  const switchedOff = disabledMcpServers.map((name) => `mcp__${name.replace(/[^\w-]/g, '_')}`);
  return {
    flags: [
      // Not bypassPermissions, which is refused for root.
      ...['--permission-mode', 'acceptEdits', '--allowedTools', ALLOWED.join(',')],
      ...['--tools', WRITER_TOOLS.join(',')],
      ...(servers.length > 0 ? [`--mcp-config=${serversFile}`] : []),
      ...(switchedOff.length > 0 ? [`--disallowedTools=${switchedOff.join(',')}`] : []),
    ],
    settings: {
      ...local,
      ...(declined.length > 0 && { disabledMcpjsonServers: declined }),
      hooks: { ...local.hooks, PermissionRequest: [...(local.hooks?.PermissionRequest ?? []), approval] },
    },
  };
}
