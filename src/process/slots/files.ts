import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';

const SLOT_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u;
const MAX_SLOTS = 1024;
const DEFAULT_PATIENCE_MS = 30_000;

export function slotsFolder(directory: string): string {
  return join(directory, 'slots');
}

/** Writes the files that `sh/take-slot.sh` locks. Safe while slots are held: no lock file is ever replaced. */
export function prepareSlots(
  directory: string,
  slots: Record<string, number>,
  patienceMs = DEFAULT_PATIENCE_MS,
): void {
  const root = slotsFolder(directory);
  for (const [name, size] of Object.entries(slots)) validate(name, size);
  mkdirSync(root, { recursive: true, mode: 0o700 });
  for (const [name, size] of Object.entries(slots)) {
    const folder = join(root, name);
    mkdirSync(folder, { recursive: true });
    const numbers = Array.from({ length: size }, (_, index) => String(index + 1));
    for (const lock of ['gates', 'commands', 'overdue', ...numbers])
      writeFileSync(join(folder, lock), '', { flag: 'a' });
    const draft = join(folder, `settings.${process.pid}`);
    writeFileSync(draft, `${size} ${Math.round(patienceMs)}\n`);
    renameSync(draft, join(folder, 'settings'));
  }
  for (const name of slotNames(root))
    if (!Object.hasOwn(slots, name)) rmSync(join(root, name, 'settings'), { force: true });
}

export function requireSlot(root: string, name: string): void {
  const names = slotNames(root);
  if (names.includes(name)) return;
  const remedy =
    names.length > 0 ? `Use one of: ${names.join(', ')}.` : 'Add it under `slots` in supervise.yaml.';
  throw new UserError(`There is no slot named "${oneLine(name)}".`, remedy);
}

function slotNames(root: string): string[] {
  return existsSync(root) ? readdirSync(root).filter((name) => existsSync(join(root, name, 'settings'))) : [];
}

function validate(name: string, size: number): void {
  if (!SLOT_NAME.test(name)) {
    throw new UserError(
      `"${oneLine(name)}" cannot name a slot.`,
      'Use up to 64 letters, digits, "_", "." and "-".',
    );
  }
  if (!Number.isInteger(size) || size < 1 || size > MAX_SLOTS) {
    throw new UserError(`slots.${name} is ${size}.`, `Use a whole number from 1 to ${MAX_SLOTS}.`);
  }
}
