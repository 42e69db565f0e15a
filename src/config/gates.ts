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
  /** Globs. Once it has passed, it runs only when one of these has changed. */
  paths?: string[];
  /** A glob for the JUnit files that it writes. */
  results?: string;
  /** A shell line, with placeholders, that runs only some of its tests. */
  only?: string;
  /** The earlier gates that must have passed before it starts. Absent: all of them. */
  needs?: string[];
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

/** Throws unless each gate needs only gates that come before it. */
export function requireKnownNeeds({ values, describe }: SettingsFile): void {
  const gates = completed(values.gates ?? [], 0);
  for (const [at, { needs = [] }] of gates.entries()) {
    const earlier = gates.slice(0, at).map(({ name }) => name);
    const unknown = needs.find((name) => !earlier.includes(name));
    if (unknown === undefined) continue;
    throw new UserError(
      `${describe(['gates', at, 'needs'])}: expected the name of an earlier gate, but got "${oneLine(unknown)}"`,
      `${didYouMean(unknown, earlier)}List that gate first, and give it a "name".`,
    );
  }
}

function completed(entries: GateEntry[], defaultTimeoutMs: number): Gate[] {
  const names = new Set<string>();
  return entries.map(({ name: given, run, slot = 'test', timeout = defaultTimeoutMs, paths, ...rest }) => {
    const name = freeId(oneLine(given ?? run, 60), names);
    names.add(name);
    return { name, run, slot, timeoutMs: timeout, ...rest, ...(paths?.length && { paths }) };
  });
}
