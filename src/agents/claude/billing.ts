import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Billing, BillingSources, Environment } from '../adapter.js';
import { optionalText, readJsonSettings, valuesOfFlag } from '../cli-settings.js';
import { parseObject } from '../json-objects.js';
import type { AgentEvent } from '../types.js';

export const KEY_VARIABLES = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'];
const PROVIDERS = {
  CLAUDE_CODE_USE_BEDROCK: 'Amazon Bedrock',
  CLAUDE_CODE_USE_MANTLE: 'Amazon Bedrock',
  CLAUDE_CODE_USE_ANTHROPIC_AWS: 'Anthropic on AWS',
  CLAUDE_CODE_USE_VERTEX: 'Google Vertex AI',
  CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: 'Anthropic on Google Cloud',
  CLAUDE_CODE_USE_FOUNDRY: 'Microsoft Foundry',
  CLAUDE_CODE_USE_GATEWAY: 'a gateway',
};

const settingsSchema = z.object({
  env: z.record(z.string(), z.coerce.string()).optional().catch(undefined),
  apiKeyHelper: optionalText,
});
const accountSchema = z.object({ primaryApiKey: optionalText });

/** What the files cannot tell, such as a key in a keychain or in managed settings, the stream does. */
export function billing(sources: BillingSources): Billing {
  const description = payerIn(sources.env) ?? payerInFiles(sources);
  return description
    ? { metered: true, description }
    : { metered: false, description: 'your Claude Code login' };
}

/** A session's first event names where its key came from. A subscription has none. */
export function meteredByKey(source: string | null | undefined): AgentEvent[] {
  return source && source !== 'none' ? [{ type: 'metered', payer: `the API key from ${source}` }] : [];
}

function payerIn(env: Environment): string | undefined {
  const provider = Object.entries(PROVIDERS).find(([name]) => /^(?:1|true|yes|on)$/i.test(env[name] ?? ''));
  if (provider) return `${provider[1]} (${provider[0]} is set)`;
  const key = KEY_VARIABLES.find((name) => env[name]);
  return key && `the API key in ${key}`;
}

function payerInFiles({ env, args, root }: BillingSources): string | undefined {
  const home = env.CLAUDE_CONFIG_DIR || (env.HOME && join(env.HOME, '.claude'));
  const given = valuesOfFlag(args, '--settings');
  const files = [
    ...given.filter((value) => !parseObject(value)).map((path) => resolve(root ?? '', path)),
    ...(root ? [join(root, '.claude/settings.local.json'), join(root, '.claude/settings.json')] : []),
    ...(home ? [join(home, 'settings.json')] : []),
  ];
  const all = [
    ...given.map((value) => ['--settings', settingsSchema.safeParse(parseObject(value)).data] as const),
    ...files.map((path) => [path, readJsonSettings(path, settingsSchema)] as const),
  ];
  for (const [place, settings] of all) {
    const payer = payerIn(settings?.env ?? {}) ?? (settings?.apiKeyHelper && 'the API key of apiKeyHelper');
    if (payer) return `${payer}, from ${place}`;
  }
  const accountFolder = env.CLAUDE_CONFIG_DIR || env.HOME;
  if (!accountFolder) return undefined;
  const account = readJsonSettings(join(accountFolder, '.claude.json'), accountSchema);
  return account?.primaryApiKey ? 'the API key that Claude Code is logged in with' : undefined;
}
