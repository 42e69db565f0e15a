import { homedir } from 'node:os';
import { join } from 'node:path';
import { assetPath } from '../../base/asset-path.js';
import { mayWrite } from '../../core/agents/roles.js';
import type { Adapter, Billing, CliSpec, Environment, Invocation } from '../adapter.js';
import type { AgentRequest } from '../types.js';
import { GeminiStream } from './stream.js';

const KEY_VARIABLES = ['GEMINI_API_KEY', 'GOOGLE_API_KEY'];

// A lesser mode needs `--policy` for a whole shell, and that would replace the user's own deny rules.
// Yolo would approve every MCP tool, so no server starts unless `args` name it.
const WRITER_FLAGS = ['--approval-mode=yolo', '--allowed-mcp-server-names=supervise-none'];
// Not plan mode, which the model can leave.
const READ_ONLY_FLAGS = ['--approval-mode=default'];

export const gemini: Adapter = {
  executable: 'gemini',
  install: 'npm install --global @google/gemini-cli',
  versionArgs: ['--version'],
  testedVersion: '0.72.0',
  keyVariables: KEY_VARIABLES,
  billing,
  start,
};

function start(spec: CliSpec, request: AgentRequest): Invocation {
  const writes = mayWrite(request.role);
  const env = { ...request.env, ...spec.env };
  const home = join(env.GEMINI_CLI_HOME || (env.HOME ?? homedir()), '.gemini');
  const policy = assetPath(`src/agents/gemini/${writes ? 'writer' : 'reader'}.toml`);
  return {
    command: [
      ...['gemini', '--output-format=stream-json', '--skip-trust', `--admin-policy=${policy}`],
      ...(writes ? WRITER_FLAGS : READ_ONLY_FLAGS),
      ...(spec.model ? [`--model=${spec.model}`] : []),
      ...spec.args,
    ],
    env,
    reader: new GeminiStream({ writes, prices: spec.prices, home }),
  };
}

function billing(env: Environment): Billing {
  if (env.GOOGLE_GENAI_USE_VERTEXAI === 'true')
    return { metered: true, description: 'Google Vertex AI (GOOGLE_GENAI_USE_VERTEXAI is set)' };
  const key = KEY_VARIABLES.find((name) => env[name]);
  if (key) return { metered: true, description: `the API key in ${key}, unless Gemini CLI uses your login` };
  return { metered: false, description: 'your Gemini CLI login' };
}
