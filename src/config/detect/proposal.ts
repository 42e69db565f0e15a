import type { GateEntry } from '../schema.js';
import { cargoProject } from './cargo.js';
import { cmakeProject } from './cmake.js';
import { dotnetProject } from './dotnet.js';
import { type Ecosystem, hasTestGate } from './ecosystem.js';
import { goProject } from './go.js';
import { jvmProject } from './jvm.js';
import { makeGates } from './make.js';
import { nodeProject } from './node.js';
import { phpProject } from './php.js';
import { pythonProject } from './python.js';
import { rubyProject } from './ruby.js';

export interface ProposedProject {
  gates: GateEntry[];
  ecosystems: Ecosystem[];
}

/** All that the project's files show, for `init` to write down where the user can review it. */
export function proposeProject(folder: string): ProposedProject {
  const found = [
    nodeProject,
    cargoProject,
    goProject,
    pythonProject,
    jvmProject,
    cmakeProject,
    dotnetProject,
    rubyProject,
    phpProject,
  ].flatMap((detect) => detect(folder) ?? []);
  // With no tests of its own, a CMake file is how another language builds an extension, or what `make` wraps.
  const make = hasTestGate(found.flatMap(({ gates }) => gates)) ? [] : makeGates(folder);
  const isTested = hasTestGate([...found.flatMap(({ gates }) => gates), ...make]);
  const ecosystems = found.filter(({ name, gates }) => name !== 'cmake' || hasTestGate(gates) || !isTested);
  return { gates: [...ecosystems.flatMap(({ gates }) => gates), ...make], ecosystems };
}

/** What a run looks for in a project that has no direct gates. */
export function otherEcosystems(folder: string): Ecosystem[] {
  return [nodeProject, goProject, jvmProject, cmakeProject, dotnetProject, rubyProject, phpProject]
    .flatMap((detect) => detect(folder) ?? [])
    .filter(({ gates }) => hasTestGate(gates));
}
