import { basename } from 'node:path';
import { dependencyFolderOf } from '../../../checks/audit/rules/dependency-folder.js';
import { regenerator } from '../../../checks/lock-files.js';
import type { Item } from '../../../core/plan/item.js';
import type { SetupRecord } from '../../worktrees/setup-record.js';
import { namesFile } from './notes.js';

/**
 * Whether a file that the commit lacks comes of the agent's running the install again: it is in a folder of
 * dependencies that the set-up made, or is a lock file that the set-up wrote and the item does not name.
 */
export function isInstalled(path: string, record: SetupRecord | undefined, item: Item): boolean {
  const folder = dependencyFolderOf(path);
  if (folder !== undefined) return record?.outputs.has(folder) === true;
  const isLockFile = basename(path).endsWith('.lock') || regenerator(path, {}) !== undefined;
  return isLockFile && record?.outputs.has(path) === true && !namesFile(item, path);
}
