import { join } from 'node:path';
import { z } from 'zod';
import type { Billing, BillingSources, Environment } from '../adapter.js';
import { optionalText, readJsonSettings, readSettings } from '../cli-settings.js';
import { variablesIn } from '../env-file.js';

export const KEY_VARIABLES = ['GEMINI_API_KEY', 'GOOGLE_API_KEY'];
const GOOGLE_LOGIN = 'oauth-personal';

const settingsSchema = z.object({
  security: z
    .object({ auth: z.object({ selectedType: optionalText }) })
    .optional()
    .catch(undefined),
  billing: z.object({ overageStrategy: optionalText }).optional().catch(undefined),
});

export function billing(sources: BillingSources): Billing {
  const description = payerIn(sources.env) ?? payerInFiles(sources);
  return description
    ? { metered: true, description }
    : { metered: false, description: 'your Gemini CLI login' };
}

function payerIn(env: Environment, from = ''): string | undefined {
  if (env.GOOGLE_GENAI_USE_VERTEXAI === 'true')
    return `Google Vertex AI (GOOGLE_GENAI_USE_VERTEXAI is set)${from}`;
  const key = KEY_VARIABLES.find((name) => env[name]);
  return key && `the API key in ${key}${from}, unless Gemini CLI uses your login`;
}

function payerInFiles({ env, root }: BillingSources): string | undefined {
  const home = env.GEMINI_CLI_HOME || env.HOME;
  const folders = [root, home].flatMap((folder) => (folder ? join(folder, '.gemini') : []));
  const all = folders.map((folder) => readJsonSettings(join(folder, 'settings.json'), settingsSchema));
  const method = all.map((settings) => settings?.security?.auth.selectedType).find(Boolean);
  if (method && method !== GOOGLE_LOGIN) return `the "${method}" login that Gemini CLI is set up with`;
  if (all.map((settings) => settings?.billing?.overageStrategy).find(Boolean) === 'always')
    return 'your Gemini CLI login, and then its AI credits';
  // A method that was selected outranks every variable.
  if (method) return undefined;
  return [...folders, ...(home ? [home] : [])]
    .map((folder) => join(folder, '.env'))
    .map((file) => payerIn(readSettings(file, variablesIn) ?? {}, `, from ${file}`))
    .find(Boolean);
}
