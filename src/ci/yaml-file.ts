import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type CollectionTag, parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { isUnder } from '../base/path-globs.js';
import { err, ok, type Result } from '../base/result.js';
import { messageOf } from '../base/user-error.js';
import { yamlExcess } from '../base/yaml-bounds.js';
import { projectFile } from '../config/detect/project-file.js';

const MAX_BYTES = 1024 * 1024;
const MAX_VALUES = 50_000;

export const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const mapping = z.record(z.string(), z.unknown());
export type Mapping = z.infer<typeof mapping>;

/** GitLab's `!reference [job, key]`, as a mapping with this one key. */
export const REFERENCE = '!reference';
const referenceTag: CollectionTag = {
  tag: REFERENCE,
  collection: 'seq',
  resolve: (path) => ({ [REFERENCE]: path.toJSON() }),
};

/** The text of a regular file of modest size inside the repository. */
export function repositoryFile(top: string, path: string): string | undefined {
  try {
    const real = realpathSync(join(top, path));
    const stats = statSync(real);
    const isReadable = isUnder(real, realpathSync(top)) && stats.isFile() && stats.size <= MAX_BYTES;
    return isReadable ? projectFile(top, path) : undefined;
  } catch {
    return undefined;
  }
}

/** A CI file's last document, which follows the header that GitLab allows. */
export function readYamlFile(top: string, path: string): Result<Mapping, string> {
  const text = repositoryFile(top, path);
  if (text === undefined) return err("it is missing, or can't be read");
  const excess = yamlExcess(text, MAX_VALUES);
  if (excess) return err(`it ${excess.problem}`);
  try {
    const options = { merge: true, uniqueKeys: false, logLevel: 'error' } as const;
    const document = parseAllDocuments(text, { ...options, customTags: [referenceTag] }).at(-1);
    if (document?.errors[0]) throw document.errors[0];
    // The copy refuses an alias that holds itself.
    const content = mapping.safeParse(
      JSON.parse(JSON.stringify(document?.toJS({ maxAliasCount: 5000 }) ?? null)),
    );
    return content.success ? ok(content.data) : err('it holds no mapping');
  } catch (error) {
    return err(`it is not valid YAML: ${messageOf(error).split('\n')[0]}`);
  }
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** One value or a list of them, as a list. */
export function asList(value: unknown): unknown[] {
  return [value ?? []].flat();
}
