import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { fieldsOf } from '../../audit/gates/manifest.js';
import { readSmallFile } from './project-files.js';

export interface Workspace {
  name: string;
  /** Relative to the worktree's root. */
  folder: string;
}

/** The packages that the `package.json` or `pnpm-workspace.yaml` in `folder` lists. */
export function workspacesOf(root: string, folder: string): Workspace[] {
  const read = (...path: string[]): string | undefined => readSmallFile(join(root, ...path));
  const { workspaces } = fieldsOf(read(folder, 'package.json'));
  const listed = workspaces instanceof Object && 'packages' in workspaces ? workspaces.packages : workspaces;
  const pnpmList =
    /^packages:.*\n((?:[\s#-].*\n?)*)/m.exec(read(folder, 'pnpm-workspace.yaml') ?? '')?.[1] ?? '';
  const patterns = [
    ...(Array.isArray(listed) ? listed : []),
    ...[...pnpmList.matchAll(/^\s*- +['"]?([^'"\s]+)/gm)].map(([, pattern]) => pattern),
  ].map((pattern) => posix.join(String(pattern), 'package.json'));
  if (patterns.length === 0) return [];
  return globSync(patterns, {
    cwd: join(root, folder),
    ignore: ['**/node_modules/**'],
    followSymbolicLinks: false,
  })
    .sort()
    .map((manifest) => ({
      name: String(fieldsOf(read(folder, manifest)).name ?? posix.basename(posix.dirname(manifest))),
      folder: posix.join(folder, posix.dirname(manifest)),
    }));
}
