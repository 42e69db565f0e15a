import { closestMatch, didYouMean } from '../base/did-you-mean.js';
import { oneLine } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import { freeId } from '../core/plan/item.js';
import { detectGates } from './detect/gates.js';
import type { SettingsFile } from './file.js';
import type { FileSettings, GateEntry } from './schema.js';
import type { KeyPath } from './yaml.js';

export interface Gate {
  /** Unique among the gates. It may be a whole shell line, so it is no file name. */
  name: string;
  run: string;
  slot: string;
  timeoutMs: number;
}

export interface ChosenGates {
  gates: Gate[];
  gatesFrom: 'flags' | 'settings' | 'detected' | 'none';
}

const DEFAULT_SLOTS = { build: 2, test: 1 };

/** The gates from the flags, or else from the file, or else from a look at the project. */
export function chooseGates(root: string, flagLines: string[] | undefined, file: FileSettings): ChosenGates {
  const complete = (entries: GateEntry[]): Gate[] => completed(entries, file.limits.gateTimeMs);
  if (flagLines) return { gates: complete(flagLines.map((run) => ({ run }))), gatesFrom: 'flags' };
  const gates = complete(file.gates ?? detectGates(root));
  if (gates.length === 0) return { gates, gatesFrom: 'none' };
  return { gates, gatesFrom: file.gates ? 'settings' : 'detected' };
}

/** The file's slots over the defaults, once every mention of a slot is known to be one. */
export function checkedSlots({ values, describe }: SettingsFile): Record<string, number> {
  const slots = { ...DEFAULT_SLOTS, ...values.slots };
  const names = Object.keys(slots);
  const mentions: { slot: string; key: KeyPath }[] = [
    ...(values.gates ?? []).flatMap(({ slot }, at) => (slot ? { slot, key: ['gates', at, 'slot'] } : [])),
    ...Object.keys(values.heavy).map((slot) => ({ slot, key: ['heavy', slot] })),
  ];
  for (const { slot, key } of mentions) {
    if (names.includes(slot)) continue;
    throw new UserError(
      `${describe(key)}: expected a slot (${names.join(', ')}), but got "${oneLine(slot)}"`,
      `${didYouMean(slot, names)}Use one of these, or add yours under "slots".`,
    );
  }
  for (const name of names) {
    const meant = closestMatch(name, Object.keys(DEFAULT_SLOTS));
    const isTypo = meant && meant !== name && meant[0] === name[0]?.toLowerCase();
    if (!isTypo || mentions.some(({ slot }) => slot === name)) continue;
    throw new UserError(
      `${describe(['slots', name])}: no gate or heavy command uses this slot`,
      `Did you mean "${meant}"? If not, give it a name less like that one.`,
    );
  }
  return slots;
}

function completed(entries: GateEntry[], defaultTimeoutMs: number): Gate[] {
  const names = new Set<string>();
  return entries.map(({ name: given, run, slot = 'test', timeout = defaultTimeoutMs }) => {
    const name = freeId(oneLine(given ?? run, 60), names);
    names.add(name);
    return { name, run, slot, timeoutMs: timeout };
  });
}
