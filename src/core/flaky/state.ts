import type { Flake } from './events.js';

export interface FlakyState {
  /** By `flakeId`, the longest quiet first. */
  flakes: Map<string, Flake>;
  /** The ids of those that flaked in this run. */
  seenInRun: Set<string>;
  /** Whole gate runs that passed, in this run and earlier ones. Each is evidence that nothing else is flaky. */
  greenRuns: number;
  /** Those of them that earlier runs made. */
  earlierGreenRuns: number;
}

export function flakeId(gate: string, test: string | undefined): string {
  return JSON.stringify([gate, test]);
}
