import { relative } from 'node:path';
import { shellQuote } from '../../base/text.js';
import type { GateEntry } from '../schema.js';
import type { DetectedSetup, Ecosystem } from './ecosystem.js';
import {
  dependenciesOf,
  hasScript,
  type Manager,
  managerOf,
  type Package,
  readPackage,
} from './node-package.js';
import { enclosingWorkspace, inMembers, isWorkspace, membersOf, neededMembers } from './node-workspace.js';
import { reachesWorktrees } from './project-file.js';

const CHECKS = [
  {
    name: 'types',
    slot: 'build',
    scripts: ['typecheck', 'type-check', 'check-types', 'check:types', 'types', 'tsc'],
  },
  { name: 'lint', slot: 'build', scripts: ['lint'] },
  { name: 'test', slot: 'test', scripts: ['test'] },
];

/** The checks among the package's own scripts. */
export function nodeGates(folder: string): GateEntry[] {
  const manifest = readPackage(folder);
  if (!manifest) return [];
  const { manager } = installPlace(folder, manifest);
  return CHECKS.flatMap(({ name, slot, scripts }) => {
    const script = scripts.find((candidate) => hasScript(manifest, candidate));
    return script ? { name, slot, run: scriptLine(manager, script) } : [];
  });
}

/** The install for a project with dependencies. It changes no lock file, which would land with an item. */
export function nodeSetup(folder: string): DetectedSetup | undefined {
  const manifest = readPackage(folder);
  if (!manifest) return undefined;
  const { top, topManifest, manager } = installPlace(folder, manifest);
  if (!isWorkspace(top, topManifest) && dependenciesOf(manifest).length === 0) return undefined;
  const run = reachesWorktrees(top, manager.lockFiles) ? manager.frozenInstall : manager.locklessInstall;
  if (run === undefined) return undefined;
  const up = relative(folder, top);
  return up === ''
    ? { run, share: ['**/node_modules'] }
    : { run: `cd ${up} && ${run}`, share: [`${up}/**/node_modules`] };
}

/** Adds what a workspace needs: its build, since members import each other's output, and its members' checks. */
export function nodeProject(folder: string): Ecosystem | undefined {
  const manifest = readPackage(folder);
  if (!manifest) return undefined;
  const { top, topManifest, manager } = installPlace(folder, manifest);
  // Many workspaces check all their members from the top.
  if (top !== folder && nodeGates(folder).length === 0) {
    const gates = (nodeProject(top)?.gates ?? []).map((gate) => ({
      ...gate,
      run: `cd ${relative(folder, top)} && ${gate.run}`,
    }));
    return { name: 'node', gates, setup: nodeSetup(folder) };
  }
  const members = membersOf(top, topManifest);
  const lineFor = (scripts: string[]): string | undefined => {
    const own = scripts.find((script) => hasScript(manifest, script));
    if (own) return scriptLine(manager, own);
    if (top !== folder) return undefined;
    return scripts.map((script) => inMembers(manager, members, script)).find(Boolean);
  };
  const needed = top === folder ? [] : neededMembers(members, manifest);
  const buildOfNeeded = inMembers(manager, needed, 'build', true);
  const testBuilds = /\bbuild\b/.test(`${manifest.scripts.pretest} ${manifest.scripts.test}`);
  const build =
    top === folder
      ? members.length > 0 && !testBuilds && lineFor(['build'])
      : buildOfNeeded && `cd ${shellQuote(relative(folder, top))} && ${buildOfNeeded}`;
  const gates = [
    { name: 'build', slot: 'build', run: build },
    ...CHECKS.map(({ name, slot, scripts }) => ({ name, slot, run: lineFor(scripts) })),
  ];
  return {
    name: 'node',
    gates: gates.flatMap(({ name, slot, run }) => (run ? { name, slot, run } : [])),
    setup: nodeSetup(folder),
  };
}

/** Where the lock file belongs: at the top of the workspace that the package is a member of, or else beside it. */
function installPlace(
  folder: string,
  manifest: Package,
): { top: string; topManifest: Package; manager: Manager } {
  const { top, topManifest } = enclosingWorkspace(folder) ?? { top: folder, topManifest: manifest };
  return { top, topManifest, manager: managerOf(top, topManifest) };
}

function scriptLine({ name }: Manager, script: string): string {
  // `bun test` is bun's own runner, not the script.
  return script === 'test' && name !== 'bun' ? `${name} test` : `${name} run ${script}`;
}
