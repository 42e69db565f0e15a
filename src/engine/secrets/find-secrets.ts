import { join } from 'node:path';
import { ADAPTERS } from '../../agents/adapters.js';
import type { Settings } from '../../config/settings.js';
import { configuredAgents } from '../agents/choose-agent.js';
import { textsInCliSettings } from './cli-settings.js';
import { readEnvFiles } from './env-files.js';

type Variables = Record<string, string | undefined>;

/** A shorter value would match honest text. */
const MIN_CHARACTERS = 8;
const SECRET_NAME =
  /(^|_)(\w*(KEY|TOKEN|SECRET|PASSWORD|PASSWD)|PASS|PASSPHRASE|PAT|CREDENTIALS?|AUTH)(_|\d*$)/i;
/** Such a variable only tells of a secret, or is published on purpose. */
const HARMLESS_NAME =
  /PUBLIC|PUBLISHABLE|^GIT_CONFIG_KEY_|_(ID|NAME|USER|FILE|PATH|DIR|SOCK|URL|URI|HOST|DOMAIN|TYPE|HEADER|PREFIX)$/i;
/** A number, a path, or a few plain words: a local default such as `postgres`, which code may well hold. */
const HARMLESS_VALUE =
  /^(\d{1,15}|(?=.{1,15}$)[A-Za-z][a-z]*([-_ ][a-z]+)*|[~.]*(\/[\w.@ -]{1,24})+|\$\{\w+\})$/;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/;

export interface SecretSources {
  /** The top of the user's checkout. */
  root: string;
  settings: Settings;
  env: Variables;
  /** The untracked files that worktrees get, from `root`. */
  copies: Iterable<string>;
}

/** The values that no journal, log, report or notification may hold, nor a commit unless it is allowed to. */
export function secretValues({ root, settings, env, copies }: SecretSources): string[] {
  // Agents are lent these two files, and their CLIs put what they hold in every command's environment.
  const folders = [...new Set(['.', settings.folder])];
  const inSettings = folders.flatMap((folder) => textsInCliSettings(join(root, folder)));
  const files = readEnvFiles(root, [...copies, ...folders.map((folder) => join(folder, '.gemini/.env'))]).map(
    ({ variables }) => variables,
  );
  const agents = configuredAgents(settings).map(({ spec }) => spec.env);
  return [...new Set([env, ...agents, ...files, ...inSettings].flatMap(secretsAmong))];
}

/** The secrets that `allow` can let into a commit: a copied `.env` often holds defaults for development. No agent's key is one. */
export function allowableSecrets(root: string, copies: Iterable<string>): string[] {
  const keyVariables = agentKeyVariables();
  return readEnvFiles(root, copies).flatMap(({ variables }) => {
    const keys = keyVariables.map((name) => variables[name]?.trim());
    return secretsAmong(variables).filter((value) => !keys.includes(value));
  });
}

export function secretsAmong(variables: Variables): string[] {
  const keyVariables = agentKeyVariables();
  return Object.entries(variables)
    .flatMap(([name, given = '']) => {
      const value = given.trim();
      if (keyVariables.includes(name)) return [value];
      const isSecret = SECRET_NAME.test(name) && !HARMLESS_NAME.test(name);
      const suspects = [isSecret ? value : '', URL_PASSWORD.exec(value)?.[1] ?? ''];
      return suspects.filter((suspect) => !HARMLESS_VALUE.test(suspect));
    })
    .filter((value) => value.length >= MIN_CHARACTERS);
}

function agentKeyVariables(): string[] {
  return Object.values(ADAPTERS).flatMap((adapter) => adapter.keyVariables);
}
