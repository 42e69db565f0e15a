import { pathToFileURL } from 'node:url';
import { parse } from 'jsonc-parser';
import { assetPath } from '../../base/asset-path.js';
import { mayWrite } from '../../core/agents/roles.js';
import type { Adapter, CliSpec, Invocation } from '../adapter.js';
import type { AgentRequest } from '../types.js';
import { OpenCodeStream, WORDING } from './stream.js';

const PLUGIN = pathToFileURL(assetPath('dist/agents/opencode/plugin.js')).href;

/** An agent of our own: the plan agent's shell can write, and the user's rules for `build` outrank general ones. */
const READ_ONLY_AGENT_NAME = 'supervise-reader';
const READ_ONLY_AGENT = { mode: 'primary', permission: { edit: 'deny', bash: 'deny' } };

export const opencode: Adapter = {
  executable: 'opencode',
  install: 'npm install --global opencode-ai',
  versionArgs: ['--version'],
  helpArgs: ['run', '--help'],
  flags: ['--format', '--auto', '--dir', '--title', '--agent', '--model'],
  testedVersion: '1.19.5',
  keyVariables: [
    'OPENCODE_API_KEY',
    'ANTHROPIC_API_KEY',
    'OPENAI_API_KEY',
    'OPENROUTER_API_KEY',
    'GEMINI_API_KEY',
    'GOOGLE_GENERATIVE_AI_API_KEY',
  ],
  projectFiles: [
    'AGENTS.md',
    'CLAUDE.md',
    'opencode.json',
    'opencode.jsonc',
    '.opencode',
    '.claude',
    '.agents',
  ],
  permit: WORDING.permit,
  // OpenCode has many providers, with keys in many places. Treating all as metered keeps the budgets on.
  billing: () => ({ metered: true, description: 'the provider that OpenCode is set up with' }),
  // Only for a model whose prices it knows.
  reportsCost: 'maybe',

  reopen: (session) => ['opencode', '--session', session],
  start,
};

function start(spec: CliSpec, { role, label, cwd, env: inherited, limits }: AgentRequest): Invocation {
  const writes = mayWrite(role);
  // A command may wait long for a slot. The supervisor times it instead.
  const timeout = { OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: String(limits.timeMs) };
  const env: Record<string, string> = { ...inherited, ...timeout, ...spec.env };
  return {
    command: [
      // Without a title OpenCode asks the model for one, and doesn't count those tokens.
      ...['opencode', 'run', '--format=json', '--auto', `--dir=${cwd}`, `--title=supervise ${label}`],
      ...(writes ? [] : [`--agent=${READ_ONLY_AGENT_NAME}`]),
      ...(spec.model ? [`--model=${spec.model}`] : []),
      ...spec.args,
    ],
    env: { ...env, OPENCODE_CONFIG_CONTENT: mergeConfig(env.OPENCODE_CONFIG_CONTENT, writes) },
    shellTools: ['bash'],
    reader: new OpenCodeStream({ writes, prices: spec.prices }),
  };
}

/** OpenCode applies this variable over its config files. The user may have set it too, so merge with theirs. */
function mergeConfig(userConfig: string | undefined, writes: boolean): string {
  const config: { plugin?: unknown[]; agent?: object } = parse(userConfig ?? '{}') ?? {};
  return JSON.stringify({
    // OpenCode's snapshots serve only its undo, and cost a git command at every step.
    snapshot: false,
    ...config,
    plugin: [config.plugin ?? [], PLUGIN].flat(),
    ...(!writes && { agent: { ...config.agent, [READ_ONLY_AGENT_NAME]: READ_ONLY_AGENT } }),
  });
}
