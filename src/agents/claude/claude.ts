import { assetPath } from '../../base/asset-path.js';
import { shellQuote } from '../../base/text.js';
import { mayWrite } from '../../core/agents/roles.js';
import type { Adapter, CliSpec, Invocation } from '../adapter.js';
import { inboxHookLine } from '../inbox-command.js';
import type { AgentRequest } from '../types.js';
import { billing, KEY_VARIABLES } from './billing.js';
import { WORDING } from './errors.js';
import { type LocalSettings, readLocalSettings } from './local-settings.js';

import { parentInstructionFlags } from './parent-instructions.js';
import { permissionsFor } from './permissions.js';
import { ClaudeStream } from './stream.js';

const STREAM_FLAGS = ['--output-format', 'stream-json', '--verbose', '--include-partial-messages'];
const SLOT_HOOK = assetPath('dist/agents/claude/slot-hook.js');
const HOOK = {
  type: 'command',
  command: [process.execPath, SLOT_HOOK].map(shellQuote).join(' '),
  timeout: 10,
};

export const claude: Adapter = {
  executable: 'claude',
  install: 'npm install --global @anthropic-ai/claude-code',
  versionArgs: ['--version'],
  helpArgs: ['--help'],
  flags: [
    '--output-format',
    '--verbose',
    '--include-partial-messages',
    '--no-session-persistence',
    '--permission-mode',
    '--allowedTools',
    '--disallowedTools',
    '--tools',
    '--mcp-config',
    '--strict-mcp-config',
    '--settings',
    '--append-system-prompt',
    '--model',
    '--json-schema',
    '--max-budget-usd',
  ],
  testedVersion: '2.1.358',
  keyVariables: [
    ...KEY_VARIABLES,
    'CLAUDE_CODE_OAUTH_TOKEN',
    'ANTHROPIC_FOUNDRY_API_KEY',
    'AWS_BEARER_TOKEN_BEDROCK',
  ],
  projectFiles: ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude', '.mcp.json'],
  permit: WORDING.permit,
  billing,
  reportsCost: 'yes',

  reopen: (session) => ['claude', '--resume', session],
  start,
};

function start(spec: CliSpec, request: AgentRequest): Invocation {
  const { role, env, limits, schema } = request;
  const writes = mayWrite(role);
  // The local variables may hold keys, so they go in the environment and not in `--settings`.
  const { env: localEnv, ...local } = readLocalSettings(request);
  const { flags, settings } = permissionsFor(
    { ...request, env: { ...env, ...spec.env } },
    writes ? withHooks(local, env.SUPERVISE_INBOX) : local,
  );
  return {
    command: [
      ...['claude', '-p', ...STREAM_FLAGS],
      // Only a worker's conversation is worth reopening.
      ...(role === 'worker' ? [] : ['--no-session-persistence']),
      ...flags,
      ...(request.top === undefined ? [] : [`--add-dir=${request.top}`]),
      ...parentInstructionFlags(request),
      ...(Object.keys(settings).length > 0 ? ['--settings', JSON.stringify(settings)] : []),
      ...(spec.model ? [`--model=${spec.model}`] : []),
      // Drop `$schema`: Claude's validator rejects the JSON Schema draft that zod names there.
      ...(schema ? ['--json-schema', JSON.stringify({ ...schema, $schema: undefined })] : []),
      // Claude reports its cost only at the end, so it must enforce this limit itself.
      ...(limits.costUsd === undefined ? [] : ['--max-budget-usd', String(limits.costUsd)]),
      ...spec.args,
    ],
    env: {
      // Keep the CLI's own retries short, so that the whole fleet can back off instead.
      CLAUDE_CODE_MAX_RETRIES: '2',
      ...env,
      ...localEnv,
      // Auto-memory is keyed by the main repository, so all attempts would share it.
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      // A command may wait long for a slot. The supervisor times it instead.
      BASH_DEFAULT_TIMEOUT_MS: String(limits.timeMs),
      BASH_MAX_TIMEOUT_MS: String(limits.timeMs),
      ...spec.env,
    },
    // Claude still prints its result, with the cost, on SIGINT but not on SIGTERM.
    stopSignal: 'SIGINT',
    shellTools: ['Bash'],
    reader: new ClaudeStream({ writes, prices: spec.prices }),
  };
}

function withHooks(settings: LocalSettings, inbox: string | undefined): LocalSettings {
  const hooks = { ...settings.hooks };
  const addHook = (events: string[], matcher: string, hook: typeof HOOK): void => {
    for (const event of events) hooks[event] = [...(hooks[event] ?? []), { matcher, hooks: [hook] }];
  };
  addHook(['PreToolUse', 'PostToolUseFailure'], 'Bash', HOOK);
  if (inbox) addHook(['PostToolUse', 'PostToolUseFailure'], '*', { ...HOOK, command: inboxHookLine(inbox) });
  return { ...settings, hooks };
}
