import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mayWrite } from '../../core/agents/roles.js';
import type { Adapter, CliSpec, Invocation } from '../adapter.js';
import type { AgentRequest } from '../types.js';
import { billing, KEY_VARIABLES } from './billing.js';
import { codexHome } from './config.js';
import { WORDING } from './errors.js';
import { inboxHookFlags } from './inbox-hook-flags.js';
import { mcpApprovalFlags } from './mcp.js';
import { inSandbox, openWriterSandbox, READ_ONLY_SANDBOX } from './sandbox.js';
import { CodexStream } from './stream.js';
import { strictSchema } from './strict-schema.js';
import { trustFlags } from './trust.js';

const OVERRIDES = [
  'approval_policy="never"',
  // A login shell's profile resets the PATH, and with it the shims.
  'allow_login_shell=false',
  'features.memories=false',
  // Keep the CLI's own retries short, so that the whole fleet can back off instead.
  'features.unbounded_connection_retries=false',
];

export const codex: Adapter = {
  executable: 'codex',
  install: 'npm install --global @openai/codex',
  versionArgs: ['--version'],
  helpArgs: ['exec', '--help'],
  flags: [
    '--json',
    '--sandbox',
    '--add-dir',
    '--ignore-rules',
    '--skip-git-repo-check',
    '--model',
    '--output-schema',
  ],
  testedVersion: '0.177.3',
  keyVariables: KEY_VARIABLES,
  projectFiles: ['AGENTS.md', 'AGENTS.override.md', '.codex', '.agents'],
  permit: WORDING.permit,
  inSandbox,
  billing,
  reportsCost: 'no',

  reopen: (session) => ['codex', 'resume', session],
  start,
};

function start(spec: CliSpec, request: AgentRequest): Invocation {
  const writes = mayWrite(request.role);
  const sandbox = writes ? openWriterSandbox(spec, request) : READ_ONLY_SANDBOX;
  const env = { ...request.env, ...sandbox.env, ...spec.env };
  const home = codexHome(request.cwd, env);
  const strict = request.schema && strictSchema(request.schema);
  const schemaFile = join(request.scratch, `${request.role}-schema.json`);
  if (strict) writeFileSync(schemaFile, JSON.stringify(strict.schema));
  return {
    command: [
      ...['codex', 'exec', '--json', ...OVERRIDES.flatMap((override) => ['-c', override])],
      ...sandbox.flags,
      ...trustFlags(request, home),
      ...inboxHookFlags(request.env.SUPERVISE_INBOX),
      ...(writes ? mcpApprovalFlags(request, home) : []),
      // A gauntlet's critics work in a folder that is not a git repository.
      ...(writes ? [] : ['--skip-git-repo-check']),
      ...(spec.model ? [`--model=${spec.model}`] : []),
      ...(strict ? ['--output-schema', schemaFile] : []),
      ...spec.args,
      '-',
    ],
    env,
    cleanUp: sandbox.cleanUp,
    reader: new CodexStream({ writes, prices: spec.prices, home, restore: strict?.restore }),
  };
}
