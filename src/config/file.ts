import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { z } from 'zod';
import { cleanText } from '../base/encoding.js';
import { oneLine } from '../base/text.js';
import { messageOf, UserError } from '../base/user-error.js';
import { refuseEmptyKeys } from './empty-keys.js';
import { type FileSettings, settingsSchema } from './schema.js';
import { type KeyPath, keyName, readYaml, type YamlFile } from './yaml.js';

export const SETTINGS_FILES = ['supervise.yaml', 'supervise.yml'] as const;

const MAX_SETTINGS_BYTES = 1024 * 1024;

export interface SettingsFile {
  path: string;
  values: FileSettings;
  /** `file:line: key`, to start a message about that key. */
  describe(key: KeyPath): string;
}

/** Reads the file that `--config` names, or else the project's own, which need not exist. */
export function readSettingsFile(folder: string, config: string | undefined, cwd: string): SettingsFile {
  const path = config === undefined ? usualFile(folder) : resolve(cwd, config);
  const exists = existsSync(path);
  if (!exists && config !== undefined) {
    throw new UserError(
      `--config: there is no file ${oneLine(path)}`,
      'Correct the path, or leave the flag out.',
    );
  }
  const name = config ?? relative(cwd, path);
  const yaml = readYaml(exists ? textOf(path, name) : '', name);
  const result = settingsSchema.safeParse(yaml.data);
  if (!result.success) throw explain(result.error.issues, yaml);
  refuseEmptyKeys(settingsSchema, yaml, result.data);
  return { path, values: result.data, describe: (key) => `${yaml.locate(key).place}: ${keyName(key)}` };
}

function usualFile(folder: string): string {
  const [yaml, yml] = [join(folder, SETTINGS_FILES[0]), join(folder, SETTINGS_FILES[1])];
  if (!existsSync(yml)) return yaml;
  if (!existsSync(yaml)) return yml;
  throw new UserError(
    'found both supervise.yaml and supervise.yml',
    'Remove one, or choose with --config FILE.',
  );
}

export function textOf(path: string, name: string): string {
  try {
    if (statSync(path).size > MAX_SETTINGS_BYTES) throw new Error('it is larger than 1 MB');
    return cleanText(readFileSync(path));
  } catch (error) {
    throw new UserError(`${name}: can't be read: ${messageOf(error)}`, 'It must be a readable YAML file.');
  }
}

export function explain(issues: z.core.$ZodIssue[], yaml: YamlFile): UserError {
  // A misspelt key comes first, as it also shows up as a missing one.
  const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown) {
    const key = [...unknown.path, ...unknown.keys.slice(0, 1)];
    const isCommand = /\s/.test(unknown.keys[0] ?? '');
    const remedy = isCommand ? 'Put a shell line in quotes if it holds ": ".' : unknown.message;
    return new UserError(`${yaml.locate(key).place}: unknown key "${keyName(key)}"`, remedy);
  }
  const { path: key = [], message: expected = '' } = issues[0] ?? {};
  const { place, path, source } = yaml.locate(key);
  const isMissing = path.length < key.length && /^\{|^[\w-]+:/.test(source);
  const name = keyName(isMissing ? key : path) || 'the file';
  return new UserError(
    `${place}: ${name}: expected ${expected}, but got ${(!isMissing && oneLine(source, 80)) || 'nothing'}`,
    isMissing ? `Add ${name}.` : `Correct ${name}, or remove it.`,
  );
}
