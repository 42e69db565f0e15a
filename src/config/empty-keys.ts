import type { z } from 'zod';
import { UserError } from '../base/user-error.js';
import { type KeyPath, keyName, type YamlFile } from './yaml.js';

/**
 * Refuses a key such as `agent:` that lacks its value, since a default would silently stand in for what was meant. An
 * empty list or section is fine: its entries may all be comments. So is `null`, where the default is nothing too.
 */
export function refuseEmptyKeys(schema: z.ZodType, yaml: YamlFile, parsed: unknown): void {
  const keys = emptyKeys(yaml.data, []).filter(
    (key) => yaml.locate(key).source === '' || valueAt(parsed, key) !== undefined,
  );
  if (keys.length === 0) return;
  const [asLists, asTexts] = [[], ''].map(
    (value) => schema.safeParse(filled(yaml.data, value)).error?.issues ?? [],
  );
  for (const key of keys) {
    const isAbout = ({ path }: z.core.$ZodIssue): boolean => key.every((part, at) => path[at] === part);
    const issue = asTexts?.find(isAbout);
    const isSection = issue?.code === 'invalid_type' && issue.path.length === key.length;
    if (isSection || !asLists?.some(isAbout)) continue;
    throw new UserError(
      `${yaml.locate(key).place}: ${keyName(key)}: expected ${issue?.message ?? 'a value'}, but got nothing`,
      `Give ${keyName(key)} a value, or remove it.`,
    );
  }
}

function emptyKeys(value: unknown, path: KeyPath): KeyPath[] {
  if (value === undefined) return [path];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) =>
    emptyKeys(member, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

function filled(value: unknown, filling: unknown): unknown {
  if (Array.isArray(value)) return value.map((member) => filled(member, filling));
  if (typeof value !== 'object' || value === null) return value ?? filling;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, filled(member, filling)]));
}

function valueAt(data: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], data);
}
