import { homedir } from 'node:os';
import { join } from 'node:path';
import { assetPath } from '../../base/asset-path.js';
import { mayWrite } from '../../core/agents/roles.js';
import type { Adapter, CliSpec, Invocation } from '../adapter.js';
import { inboxHookLine } from '../inbox-command.js';
import type { AgentRequest } from '../types.js';
import { billing, KEY_VARIABLES } from './billing.js';
import { WORDING } from './errors.js';

import { deliverPrompt } from './prompt.js';
import { GeminiStream } from './stream.js';

// A lesser mode needs `--policy` for a whole shell, and that would replace the user's own deny rules.
const WRITER_FLAGS = ['--approval-mode=yolo'];
// Not plan mode, which the model can leave.
const READ_ONLY_FLAGS = ['--approval-mode=default'];

export const gemini: Adapter = {
  executable: 'gemini',
  install: 'npm install --global @google/gemini-cli',
  versionArgs: ['--version'],
  helpArgs: ['--help'],
  flags: [
    '--output-format',
    '--skip-trust',
    '--admin-policy',
    '--approval-mode',
    '--session-file',
    '--model',
  ],
  testedVersion: '0.72.0',
  keyVariables: KEY_VARIABLES,
  projectFiles: ['GEMINI.md', 'AGENTS.md', '.gemini', '.geminiignore', '.agents'],
  permit: WORDING.permit,
  billing,
  reportsCost: 'no',
  // No flag takes settings, and those of the system must be root's.
  inboxHookFile: (inbox) => ({
    path: '.gemini/settings.json',
    text: JSON.stringify({
      hooks: {
        AfterTool: [{ hooks: [{ name: 'supervise-inbox', type: 'command', command: inboxHookLine(inbox) }] }],
      },
    }),
  }),
  start,
};

function start(spec: CliSpec, request: AgentRequest): Invocation {
  const writes = mayWrite(request.role);
  // `--skip-trust` alone comes too late for the project's `.gemini/settings.json`, with its rules and servers.
  const env: Record<string, string> = { ...request.env, GEMINI_CLI_TRUST_WORKSPACE: 'true', ...spec.env };
  const home = join(env.GEMINI_CLI_HOME || (env.HOME ?? homedir()), '.gemini');
  const policy = assetPath(`src/agents/gemini/${writes ? 'writer' : 'reader'}.toml`);
  const { flags: promptFlags, input } = deliverPrompt(request);
  return {
    command: [
      ...['gemini', '--output-format=stream-json', '--skip-trust', `--admin-policy=${policy}`],
      ...(writes ? WRITER_FLAGS : READ_ONLY_FLAGS),
      ...promptFlags,
      ...(request.top === undefined ? [] : [`--include-directories=${request.top}`]),
      ...(spec.model ? [`--model=${spec.model}`] : []),
      ...spec.args,
    ],
    env,
    // A subagent's own calls are not in the stream.
    shellTools: ['run_shell_command', 'invoke_agent'],
    input,
    reader: new GeminiStream({ writes, prices: spec.prices, home }),
  };
}
