import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { billingOf } from '../../src/agents/probe.js';
import { scratchFolder } from './harness.js';

const KEY = '{"env": {"ANTHROPIC_API_KEY": "dummy-key"}}';
const selected = (type: string) => `{"security": {"auth": {"selectedType": "${type}"}}} // a comment`;
const AZURE = 'the provider "azure"';

/** The CLI, its files, its arguments, and a part of the payer's description. With none, it is not metered. */
test.each([
  ['claude', { 'home/.claude/settings.json': '{"env": {"A": 1}}', 'home/.claude.json': '{' }, []],
  ['claude', { 'home/.claude/settings.json': KEY }, [], 'ANTHROPIC_API_KEY, from '],
  [
    'claude',
    { 'root/.claude/settings.local.json': '{"env": {"CLAUDE_CODE_USE_BEDROCK": 1}}' },
    [],
    'Bedrock',
  ],
  ['claude', { 'root/.claude/settings.json': '{"env": 3, "apiKeyHelper": "pass key"}' }, [], 'apiKeyHelper'],
  ['claude', { 'root/mine.json': KEY }, ['--settings', 'mine.json'], 'mine.json'],
  ['claude', {}, [`--settings=${KEY}`], 'from --settings'],
  ['claude', { 'home/.claude.json': '{"primaryApiKey": "dummy-key"}' }, [], 'is logged in with'],
  ['codex', { 'home/.codex/auth.json': '{"auth_mode": "chatgpt", "OPENAI_API_KEY": "dummy-key"}' }, []],
  ['codex', { 'home/.codex/auth.json': '{"OPENAI_API_KEY": "dummy-key"}' }, [], 'is logged in with'],
  ['codex', { 'home/.codex/config.toml': 'model_provider = "azure"' }, [], AZURE],
  ['codex', { 'home/.codex/config.toml': 'profiles.work.model_provider = "azure"' }, []],
  ['codex', { 'home/.codex/config.toml': 'profiles.work.model_provider = "azure"' }, ['-p', 'work'], AZURE],
  ['codex', { 'home/.codex/work.config.toml': 'model_provider = "azure"' }, ['--profile=work'], AZURE],
  ['codex', {}, ['-c', 'model_provider="azure"'], AZURE],
  ['codex', { 'home/.codex/config.toml': 'cli_auth_credentials_store = "keyring"' }, [], 'keyring'],
  ['codex', { 'home/.codex/.env': 'OPENAI_API_KEY=dummy-key' }, [], '.codex/.env'],
  [
    'gemini',
    { 'home/.gemini/settings.json': selected('oauth-personal'), 'home/.env': 'GEMINI_API_KEY=k' },
    [],
  ],
  ['gemini', { 'home/.gemini/settings.json': selected('gemini-api-key') }, [], '"gemini-api-key"'],
  ['gemini', { 'root/.gemini/settings.json': selected('vertex-ai') }, [], '"vertex-ai"'],
  ['gemini', { 'home/.gemini/settings.json': '{"billing": {"overageStrategy": "always"}}' }, [], 'credits'],
  ['gemini', { 'home/.gemini/.env': '# mine\nGEMINI_API_KEY=dummy-key' }, [], '.gemini/.env'],
])('the billing of %s with %j and %j', (use, files, args, payer = undefined) => {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const { metered, description } = billingOf(
    { use, args, env: {} },
    { HOME: join(folder, 'home') },
    join(folder, 'root'),
  );
  expect([metered, description]).toEqual([payer !== undefined, expect.stringContaining(payer ?? 'login')]);
  expect(description).not.toContain('dummy-key');
});
