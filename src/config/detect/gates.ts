import type { GateEntry } from '../schema.js';
import { cargoGates } from './cargo.js';
import { hasTestGate } from './ecosystem.js';
import { goGates } from './go.js';
import { makeGates } from './make.js';
import { nodeGates } from './node.js';
import { otherEcosystems } from './proposal.js';
import { pythonGates } from './python.js';

/**
 * The gates of a run whose settings name none. Nobody reviews these, so a project that has direct gates gets no
 * others: one more could fail for want of a tool or the network. `init` writes the fuller `proposeProject`.
 */
export function detectGates(folder: string): GateEntry[] {
  const direct = directGates(folder);
  return direct.length > 0 ? direct : otherEcosystems(folder).flatMap(({ gates }) => gates);
}

/** The checks of a Node, Cargo, Go, Python or make project, cheapest first within each language. */
export function directGates(folder: string): GateEntry[] {
  const gates = [nodeGates, cargoGates, goGates, pythonGates].flatMap((detect) => detect(folder));
  // A Makefile usually wraps the language's own test command, which needn't run twice.
  return hasTestGate(gates) ? gates : [...gates, ...makeGates(folder)];
}
