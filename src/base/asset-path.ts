import { join } from 'node:path';

/** This module is always two folders down: in `src/base`, in `dist/base`, or bundled in `dist/chunks`. */
const PACKAGE_FOLDER = join(import.meta.dirname, '../..');

/** The absolute path of a file that ships with the package, given its path from the package's top. */
export function assetPath(path: string): string {
  return join(PACKAGE_FOLDER, path);
}
