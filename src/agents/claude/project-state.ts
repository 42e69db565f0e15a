import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../adapter.js';
import { readJsonSettings } from '../cli-settings.js';

const names = z.array(z.string()).catch([]);

const projectSchema = z.object({
  mcpServers: z.record(z.string(), z.unknown()).catch({}),
  /** Switched off with `/mcp`, whatever their scope. */
  disabledMcpServers: names,
  /** Those of `.mcp.json` that the user declined. */
  disabledMcpjsonServers: names,
});
const stateSchema = z.object({ projects: z.record(z.string(), z.unknown()) });

export type ProjectState = z.infer<typeof projectSchema>;

/** What Claude keeps in `~/.claude.json` under the checkout's path. It would take a worktree for another project. */
export function readProjectState(checkouts: string[], env: Environment): ProjectState {
  const file = join(env.CLAUDE_CONFIG_DIR || (env.HOME ?? homedir()), '.claude.json');
  const projects = readJsonSettings(file, stateSchema)?.projects ?? {};
  const states = checkouts.flatMap((root) => projectSchema.safeParse(projects[root]).data ?? []);
  return {
    mcpServers: Object.assign({}, ...states.toReversed().map((state) => state.mcpServers)),
    disabledMcpServers: states.flatMap((state) => state.disabledMcpServers),
    disabledMcpjsonServers: states.flatMap((state) => state.disabledMcpjsonServers),
  };
}
