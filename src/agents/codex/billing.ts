import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Billing, BillingSources, Environment } from '../adapter.js';
import {
  optionalText,
  readJsonSettings,
  readSettings,
  readTomlSettings,
  valuesOfFlag,
} from '../cli-settings.js';
import { variablesIn } from '../env-file.js';

export const KEY_VARIABLES = ['CODEX_API_KEY', 'OPENAI_API_KEY'];

const authSchema = z.object({ auth_mode: optionalText, OPENAI_API_KEY: optionalText });
const profileSchema = z.object({ model_provider: optionalText });
const configSchema = profileSchema.extend({
  forced_login_method: optionalText,
  cli_auth_credentials_store: optionalText,
  profile: optionalText,
  profiles: z.record(z.string(), profileSchema).optional().catch(undefined),
  model_providers: z
    .record(z.string(), z.object({ requires_openai_auth: z.boolean().optional() }))
    .optional()
    .catch(undefined),
});

export function billing(sources: BillingSources): Billing {
  const description = keyIn(sources.env) ?? payerInFiles(sources);
  return description ? { metered: true, description } : { metered: false, description: 'your Codex login' };
}

function keyIn(env: Environment, from = ''): string | undefined {
  const key = KEY_VARIABLES.find((name) => env[name]);
  const unless = key === 'OPENAI_API_KEY' ? ', unless Codex uses your login' : '';
  return key && `the API key in ${key}${from}${unless}`;
}

function payerInFiles({ env, args, root = '' }: BillingSources): string | undefined {
  const home = env.CODEX_HOME ? resolve(root, env.CODEX_HOME) : env.HOME && join(env.HOME, '.codex');
  if (!home) return undefined;
  const config = readTomlSettings(join(home, 'config.toml'), configSchema);
  const profile = valuesOfFlag(args, '--profile', '-p').at(-1) ?? config?.profile;
  const provider =
    valuesOfFlag(args, '--config', '-c')
      .flatMap((override) => /^model_provider\s*=\s*["']?([^"']+)/.exec(override)?.[1] ?? [])
      .at(-1) ??
    (profile === undefined
      ? undefined
      : (readTomlSettings(join(home, `${profile}.config.toml`), profileSchema) ?? config?.profiles?.[profile])
    )?.model_provider ??
    config?.model_provider ??
    'openai';
  if (provider !== 'openai' && !config?.model_providers?.[provider]?.requires_openai_auth)
    return `the provider "${provider}" that Codex is set up with`;

  const auth = readJsonSettings(join(home, 'auth.json'), authSchema);
  const hasKeyLogin = auth?.auth_mode ? !/^chatgpt/i.test(auth.auth_mode) : Boolean(auth?.OPENAI_API_KEY);
  if (hasKeyLogin || config?.forced_login_method === 'api') return 'the API key that Codex is logged in with';
  if (!auth && /^(keyring|auto)$/.test(config?.cli_auth_credentials_store ?? ''))
    return "Codex's login in your keyring, which may be an API key";
  const envFile = join(home, '.env');
  return keyIn(readSettings(envFile, variablesIn) ?? {}, `, from ${envFile}`);
}
