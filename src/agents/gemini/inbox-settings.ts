import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { inboxHookLine } from '../inbox-command.js';

const DEFAULTS_VARIABLE = 'GEMINI_CLI_SYSTEM_DEFAULTS_PATH';
const SYSTEM_FOLDER =
  process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

/**
 * The variable that adds the inbox's hook. No flag takes settings, so the hook goes in a copy of the machine's default
 * settings, which all others are merged over.
 */
export function inboxSettings(env: Record<string, string>, scratch: string): Record<string, string> {
  if (!env.SUPERVISE_INBOX) return {};
  const folder = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH
    ? dirname(env.GEMINI_CLI_SYSTEM_SETTINGS_PATH)
    : SYSTEM_FOLDER;
  const original = env[DEFAULTS_VARIABLE] || join(folder, 'system-defaults.json');
  const defaults: { hooks?: { AfterTool?: unknown[] } } =
    (existsSync(original) && parse(readFileSync(original, 'utf8'))) || {};
  const hook = { name: 'supervise-inbox', type: 'command', command: inboxHookLine(env.SUPERVISE_INBOX) };
  const hooks = {
    ...defaults.hooks,
    AfterTool: [defaults.hooks?.AfterTool ?? [], { matcher: '*', hooks: [hook] }].flat(),
  };
  const copy = join(scratch, 'gemini-defaults.json');
  writeFileSync(copy, JSON.stringify({ ...defaults, hooks }), { mode: 0o600 });
  return { [DEFAULTS_VARIABLE]: copy };
}
