import type { GateEntry } from '../schema.js';
import type { Ecosystem } from './ecosystem.js';
import { hasFile, projectFile } from './project-file.js';

export function cargoGates(folder: string): GateEntry[] {
  if (!hasFile(folder, 'Cargo.toml')) return [];
  return [{ name: 'cargo test', run: 'cargo test --workspace', slot: 'test' }];
}

export function cargoProject(folder: string): Ecosystem | undefined {
  const manifest = projectFile(folder, 'Cargo.toml');
  if (manifest === undefined) return undefined;
  // `--workspace` overrides `default-members`, and from a member's folder it tests all the other members too.
  const isChosen = /^\s*default-members\s*=/m.test(manifest) || isMember(manifest);
  const gates = isChosen ? [{ name: 'cargo test', run: 'cargo test', slot: 'test' }] : cargoGates(folder);
  return { name: 'cargo', gates };
}

function isMember(manifest: string): boolean {
  return !/^\[workspace[\].]/m.test(manifest) && /\bworkspace\s*=/.test(manifest);
}
