import { z } from 'zod';
import { oneLine } from '../../base/text.js';
import { messageOf, UserError } from '../../base/user-error.js';
import { hasFile, projectFile } from './project-file.js';

export interface Manager {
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
export const MODERN_YARN: Manager = {
  name: 'yarn',
  lockFiles: ['yarn.lock'],
  frozenInstall: 'yarn install --immutable',
};

const table = z.record(z.string(), z.unknown()).catch({});
const packageSchema = z.object({
  name: z.string().catch(''),
  packageManager: z.string().catch(''),
  scripts: table,
  dependencies: table,
  devDependencies: table,
  optionalDependencies: table,
  workspaces: z.unknown().optional(),
});
export type Package = z.infer<typeof packageSchema>;

export function readPackage(folder: string): Package | undefined {
  const text = projectFile(folder, 'package.json');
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

/** Another package's manifest, which need not be sound for this project to run. */
export function readOtherPackage(folder: string): Package | undefined {
  try {
    return readPackage(folder);
  } catch {
    return undefined;
  }
}

export function managerOf(folder: string, { packageManager }: Package): Manager {
  const has = (name: string): boolean => hasFile(folder, name);
  const manager =
    MANAGERS.find(({ name }) => packageManager.startsWith(`${name}@`)) ??
    MANAGERS.find(({ lockFiles }) => lockFiles.some(has)) ??
    NPM;
  const isModern = /^yarn@(?!1\.)/.test(packageManager) || has('.yarnrc.yml');
  return manager.name === 'yarn' && isModern ? MODERN_YARN : manager;
}

export function hasScript({ scripts }: Package, name: string): boolean {
  const script = scripts[name];
  return typeof script === 'string' && script.trim() !== '' && !script.includes('no test specified');
}

export function dependenciesOf({ dependencies, devDependencies, optionalDependencies }: Package): string[] {
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies });
}
