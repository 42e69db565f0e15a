import { join, posix } from 'node:path';
import { readSmallFile } from './command/project-files.js';

export interface GoModule {
  path: string;
  /** Relative to the worktree's root. */
  folder: string;
}

/** The module that `folder` lies in. */
export function goModuleOf(root: string, folder: string): GoModule | undefined {
  const path = /^module\s+"?([^\s"]+)/m.exec(readSmallFile(join(root, folder, 'go.mod')) ?? '')?.[1];
  if (path !== undefined) return { path, folder };
  return folder === '.' ? undefined : goModuleOf(root, posix.dirname(folder));
}

/** Go prints a test's file without its folder. Undefined for a package of another module. */
export function goPackageFolder({ path, folder }: GoModule, packagePath = ''): string | undefined {
  return `${packagePath}/`.startsWith(`${path}/`)
    ? posix.join(folder, packagePath.slice(path.length), '.')
    : undefined;
}
