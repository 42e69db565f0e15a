import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { z } from 'zod';
import { oneLine } from '../../base/text.js';
import { messageOf, UserError } from '../../base/user-error.js';
import type { GateEntry } from '../schema.js';
import { projectFile } from './project-file.js';

interface Manager {
  name: string;
  lockFiles: string[];
  frozenInstall: string;
  locklessInstall?: string;
}

const NPM: Manager = {
  name: 'npm',
  lockFiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  frozenInstall: 'npm ci',
  locklessInstall: 'npm install --no-package-lock',
};
const MANAGERS: Manager[] = [
  {
    name: 'pnpm',
    lockFiles: ['pnpm-lock.yaml'],
    frozenInstall: 'pnpm install --frozen-lockfile',
    locklessInstall: 'pnpm install --no-lockfile',
  },
  {
    name: 'yarn',
    lockFiles: ['yarn.lock'],
    frozenInstall: 'yarn install --frozen-lockfile',
    locklessInstall: 'yarn install --no-lockfile',
  },
  {
    name: 'bun',
    lockFiles: ['bun.lock', 'bun.lockb'],
    frozenInstall: 'bun install --frozen-lockfile',
    locklessInstall: 'bun install --no-save',
  },
  NPM,
];
/** Yarn 2 and later can't install without writing a lock file. */
const MODERN_YARN: Manager = {
  name: 'yarn',
  lockFiles: ['yarn.lock'],
  frozenInstall: 'yarn install --immutable',
};

const CHECKS = [
  {
    name: 'types',
    slot: 'build',
    scripts: ['typecheck', 'type-check', 'check-types', 'check:types', 'types', 'tsc'],
  },
  { name: 'lint', slot: 'build', scripts: ['lint'] },
  { name: 'test', slot: 'test', scripts: ['test'] },
];

const table = z.record(z.string(), z.unknown()).catch({});
const packageSchema = z.object({
  packageManager: z.string().catch(''),
  scripts: table,
  dependencies: table,
  devDependencies: table,
  optionalDependencies: table,
  workspaces: z.unknown().optional(),
});
type Package = z.infer<typeof packageSchema>;

export function nodeGates(root: string): GateEntry[] {
  const manifest = readPackage(root);
  if (!manifest) return [];
  const manager = managerOf(root, manifest).name;
  return CHECKS.flatMap(({ name, slot, scripts }) => {
    const script = scripts.find((candidate) => isRealScript(manifest.scripts[candidate]));
    if (!script) return [];
    // `bun test` is bun's own runner, not the script.
    const isShort = script === 'test' && manager !== 'bun';
    return { name, slot, run: isShort ? `${manager} test` : `${manager} run ${script}` };
  });
}

/** The install for a project with dependencies. It changes no lock file, which would land with an item. */
export function nodeSetup(root: string): string | undefined {
  const manifest = readPackage(root);
  if (!manifest || !hasDependencies(root, manifest)) return undefined;
  const manager = managerOf(root, manifest);
  return reachesWorktrees(root, manager.lockFiles) ? manager.frozenInstall : manager.locklessInstall;
}

function readPackage(root: string): Package | undefined {
  const text = projectFile(root, 'package.json');
  if (text === undefined) return undefined;
  try {
    return packageSchema.parse(JSON.parse(text));
  } catch (error) {
    throw new UserError(
      `package.json: not a valid JSON object: ${oneLine(messageOf(error))}`,
      'Repair it, or set "gates" and "setup" in supervise.yaml so that they need not be detected.',
    );
  }
}

function managerOf(root: string, { packageManager }: Package): Manager {
  const has = (name: string): boolean => existsSync(join(root, name));
  const manager =
    MANAGERS.find(({ name }) => packageManager.startsWith(`${name}@`)) ??
    MANAGERS.find(({ lockFiles }) => lockFiles.some(has)) ??
    NPM;
  const isModern = /^yarn@(?!1\.)/.test(packageManager) || has('.yarnrc.yml');
  return manager.name === 'yarn' && isModern ? MODERN_YARN : manager;
}

function isRealScript(script: unknown): boolean {
  return typeof script === 'string' && script.trim() !== '' && !script.includes('no test specified');
}

function hasDependencies(root: string, manifest: Package): boolean {
  const { dependencies, devDependencies, optionalDependencies, workspaces } = manifest;
  const isWorkspace = workspaces !== undefined || existsSync(join(root, 'pnpm-workspace.yaml'));
  return (
    isWorkspace || Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).length > 0
  );
}

/** A lock file that git doesn't track is absent from worktrees, where a frozen install would then fail. */
function reachesWorktrees(root: string, lockFiles: string[]): boolean {
  const present = lockFiles.filter((name) => existsSync(join(root, name)));
  if (present.length === 0) return false;
  const untracked = execaSync('git', ['ls-files', '--others', '--', ...present], {
    cwd: root,
    lines: true,
    reject: false,
    timeout: 10_000,
  });
  return untracked.failed || untracked.stdout.length < present.length;
}
