// OpenCode loads this into its own process, so it loads no library. Every export is taken for a plugin.

import { dirname, join } from 'node:path';
import { mayWrite } from '../../core/agents/roles.js';
import { takeEndedCall } from '../ended-calls.js';
import { takeNotes } from '../inbox.js';
import { type ShellCall, slottedCall } from '../shell-call.js';
import { writeGuardedShell } from './guarded-shell.js';

const READING_TOOLS = ['read', 'glob', 'grep', 'list', 'lsp', 'task', 'skill', 'todowrite', 'invalid'];

interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    info?: { id: string; parentID?: string };
    status?: { type: string };
    part?: { type: string; sessionID: string; state?: { status: string } };
  };
}

type Permissions = Record<string, string | Record<string, string> | undefined>;

interface Hooks {
  config(config: { permission?: Permissions; shell?: string }): Promise<void>;
  event(input: { event: BusEvent }): Promise<void>;
  'tool.execute.before'(
    input: { tool: string; sessionID: string; callID: string },
    output: { args: ShellCall },
  ): Promise<void>;
  'tool.execute.after'(
    input: { callID: string; sessionID: string },
    result: { output: string },
  ): Promise<void>;
}

/** Prints, in the form of OpenCode's own events, what those leave out: calls as they start, retries and subagents. */
export default async function supervise(): Promise<Hooks> {
  const subagents = new Set<string | undefined>();
  const print = (type: string, sessionID: string | undefined, fields: object = {}): void => {
    const subagent = subagents.has(sessionID) ? sessionID : undefined;
    process.stdout.write(`${JSON.stringify({ type, timestamp: Date.now(), subagent, ...fields })}\n`);
  };

  return {
    async config(config) {
      const { SUPERVISE_PROMPT_FILE: promptFile } = process.env;
      if (promptFile)
        config.shell = writeGuardedShell(join(dirname(promptFile), 'shell'), config.shell, process.env);
      config.permission = keepToWorktree(config.permission ?? {});
    },

    async event({ event: { type, properties } }) {
      const { sessionID, info, status, part } = properties;
      if (type === 'session.created' && info?.parentID) subagents.add(info.id);
      else if (type === 'session.created') print('session', info?.id, { id: info?.id });
      if (status?.type === 'retry') print('retry', sessionID, { status });
      if (type !== 'message.part.updated' || !part || !subagents.has(part.sessionID)) return;
      if (part.type === 'step-finish') print('step_finish', part.sessionID, { part });
      if (['completed', 'error'].includes(part.state?.status ?? ''))
        print('tool_use', part.sessionID, { part });
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      print('tool_start', sessionID, { tool, callID, input: args });
      // Subagents have their own permissions, so only this check keeps them read-only.
      if (!mayWrite(process.env.SUPERVISE_ROLE) && !READING_TOOLS.includes(tool))
        throw new Error('In this role you may only read and search.');
      const slotted = tool === 'bash' && slottedCall(args, process.env);
      if (!slotted) return;
      // In place, because OpenCode goes on with the object that it passed.
      delete args.timeout;
      args.command = slotted.command;
    },

    async 'tool.execute.after'({ callID, sessionID }, result) {
      // An MCP tool's result has another shape, so a note waits for the next call.
      const takesNotes = !subagents.has(sessionID) && typeof result.output === 'string';
      const notices = [
        takeEndedCall(process.env, callID),
        takesNotes && takeNotes(process.env.SUPERVISE_INBOX),
      ];
      for (const notice of notices) if (notice) result.output = `${result.output}\n${notice}`;
    },
  };
}

/** `--auto` would allow any access outside the worktree. A user who has rules on that keeps them instead. */
function keepToWorktree(own: Permissions): Permissions {
  if (!mayWrite(process.env.SUPERVISE_ROLE)) return { external_directory: 'deny', ...own };
  if (own.external_directory !== undefined || (own.edit ?? own['*']) === 'deny') return own;
  // Only edits: OpenCode would take the last step of `cd dep && make && cd ..` for a way out of the worktree.
  const edit = typeof own.edit === 'string' ? { '*': own.edit } : own.edit;
  return { ...own, edit: { ...edit, '../*': 'deny' } };
}
