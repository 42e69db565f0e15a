import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { prefixesOf } from '../../base/path-globs.js';
import { NoPlanError, UserError } from '../../base/user-error.js';
import { detectGates } from '../../config/detect/gates.js';
import { SETTINGS_FILES } from '../../config/file.js';
import type { Flags } from '../../config/flags.js';
import { findPlan } from '../../plan/find.js';
import { canonical, within } from '../storage/paths.js';

/** The folder of the project that a command in `cwd` means, from the repository's top, which is `.`. */
export function findProjectFolder(
  root: string,
  cwd: string,
  flags: Pick<Flags, 'plan' | 'config'> = {},
): string {
  const nearestFirst = prefixesOf(within(root, canonical(cwd)) ?? '').toReversed();
  const withSettings = nearestFirst.find((folder) => hasSettings(join(root, folder)));
  if (withSettings) return withSettings;
  if (nearestFirst.length === 0 || flags.config !== undefined || hasSettings(root) || hasPlan(root))
    return '.';

  const withGates = nearestFirst.filter((folder) => detectGates(join(root, folder)).length > 0);
  if (flags.plan !== undefined) {
    const plan = canonical(resolve(cwd, flags.plan));
    return withGates.find((folder) => within(join(root, folder), plan) !== undefined) ?? '.';
  }
  const withPlan = nearestFirst.filter((folder) => hasPlan(join(root, folder)));
  // The outermost with a plan, since `plans/` itself holds a `plan.md`.
  return withPlan.find((folder) => withGates.includes(folder)) ?? withPlan.at(-1) ?? withGates[0] ?? '.';
}

/** Whether a folder has settings or a plan of its own, rather than only a manifest. */
export function isSetUpAsProject(folder: string): boolean {
  return hasSettings(folder) || hasPlan(folder);
}

function hasSettings(folder: string): boolean {
  return SETTINGS_FILES.some((name) => existsSync(join(folder, name)));
}

/** Several plans count, and so does one that cannot be read. */
function hasPlan(folder: string): boolean {
  try {
    findPlan(folder);
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return !(error instanceof NoPlanError);
  }
}
