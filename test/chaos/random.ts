import { createHash } from 'node:crypto';

export type Random = (below: number) => number;

export function seeded(seed: string): Random {
  let draws = 0;
  return (below) => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % below;
}

export const pick = <Value>(random: Random, values: readonly Value[]) => values[random(values.length)];

/** For draws whose number depends on timing, and so must not shift the others. */
export const fork = (random: Random) => seeded(String(random(2 ** 32)));
