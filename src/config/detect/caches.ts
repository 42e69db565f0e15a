import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/**
 * By the file that marks a project as a tool's: what the tool checks for staleness itself. Each is shown to in
 * `test/toolchains`. Cargo never removes a program that it no longer builds, so those it must link again.
 */
const CACHES: Record<string, string[]> = {
  'Cargo.toml': ['target', '!target/{debug,release}/!(deps|build|incremental|.fingerprint)'],
  'turbo.json': ['.turbo/cache', 'node_modules/.cache/turbo'],
  'nx.json': ['.nx/cache', '.nx/workspace-data'],
};

/** The default for `keep`, for projects at the repository's top or one folder down. */
export function detectCaches(root: string): string[] {
  const folders = readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && /^\w[\w .-]*$/.test(entry.name))
    .map(({ name }) => `${name}/`);
  return Object.entries(CACHES).flatMap(([marker, globs]) =>
    ['', ...folders]
      .filter((folder) => existsSync(join(root, folder, marker)))
      .flatMap((folder) => globs.map((glob) => glob.replace(/^!?/, `$&${folder}`))),
  );
}
