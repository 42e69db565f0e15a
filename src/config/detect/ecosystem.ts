import type { GateEntry } from '../schema.js';

export type EcosystemName = 'node' | 'cargo' | 'go' | 'python' | 'jvm' | 'cmake' | 'dotnet' | 'ruby' | 'php';

export interface DetectedSetup {
  run: string;
  /** The default for `setup.share`: globs of what it installs that works as well in another folder. */
  share: string[];
}

/** One language's part of a project. */
export interface Ecosystem {
  name: EcosystemName;
  gates: GateEntry[];
  setup?: DetectedSetup;
}

/** Several installs as one. Copying can stand in for it only if it can for each. */
export function joinSetups(setups: DetectedSetup[]): DetectedSetup | undefined {
  if (setups.length <= 1) return setups[0];
  return {
    run: setups.map(({ run }) => (/(^|&& )(cd|export|\.) /.test(run) ? `(${run})` : run)).join(' && '),
    share: setups.every(({ share }) => share.length > 0)
      ? [...new Set(setups.flatMap(({ share }) => share))]
      : [],
  };
}

export function hasTestGate(gates: readonly GateEntry[]): boolean {
  return gates.some(({ slot }) => slot === 'test');
}
