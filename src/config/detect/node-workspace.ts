import { dirname, join, relative } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { parse } from 'yaml';
import { z } from 'zod';
import { shellQuote } from '../../base/text.js';
import {
  dependenciesOf,
  hasScript,
  type Manager,
  MODERN_YARN,
  type Package,
  readOtherPackage,
} from './node-package.js';
import { foldersAbove, hasFile, projectFile } from './project-file.js';

const globs = z.array(z.string());
const declaration = z
  .union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)])
  .catch([]);

export function isWorkspace(folder: string, { workspaces }: Package): boolean {
  return workspaces !== undefined || hasFile(folder, 'pnpm-workspace.yaml');
}

/** The workspace that lists this folder as a member. */
export function enclosingWorkspace(folder: string): { top: string; topManifest: Package } | undefined {
  for (const top of foldersAbove(folder)) {
    const topManifest = readOtherPackage(top);
    if (!topManifest) continue;
    const { included, excluded } = memberGlobs(top, topManifest);
    if (included.length > 0 && picomatch.isMatch(relative(top, folder), included, { ignore: excluded }))
      return { top, topManifest };
  }
  return undefined;
}

/** Each member comes after those that it depends on. */
export function membersOf(top: string, manifest: Package): Package[] {
  const { included, excluded } = memberGlobs(top, manifest);
  const ignore = ['**/node_modules/**', ...excluded.map((glob) => `${glob}/package.json`)];
  const members = included
    .flatMap((glob) => globSync(`${glob}/package.json`, { cwd: top, ignore }).sort())
    .filter((path, at, all) => path !== 'package.json' && all.indexOf(path) === at)
    .flatMap((path) => readOtherPackage(join(top, dirname(path))) ?? []);
  return withDependenciesFirst(members, members);
}

/** The members that a package depends on, directly or not. */
export function neededMembers(members: Package[], manifest: Package): Package[] {
  return withDependenciesFirst(members, [manifest]).filter(({ name }) => name !== manifest.name);
}

/** The line that runs a script in those of the members that have it, or nothing if none has. */
export function inMembers(
  manager: Manager,
  members: Package[],
  script: string,
  isSelection = false,
): string | undefined {
  const having = members.filter((member) => hasScript(member, script));
  if (having.length === 0) return undefined;
  const names = having.map(({ name }) => shellQuote(name));
  // The placeholder that `npm init` writes as a test script fails.
  const hasPlaceholder = members.some((member) => script in member.scripts && !hasScript(member, script));
  const isByName = (isSelection || hasPlaceholder) && having.every(({ name }) => name !== '');
  const each = (flag: string): string => names.map((name) => `${flag} ${name}`).join(' ');
  if (manager.name === 'pnpm') return `pnpm ${isByName ? each('--filter') : '-r'} run ${script}`;
  if (manager.name === 'bun') return `bun run ${isByName ? each('--filter') : "--filter '*'"} ${script}`;
  if (manager === MODERN_YARN && !isByName)
    return `yarn workspaces foreach -A --topological-dev run ${script}`;
  if (manager.name === 'yarn')
    return names.map((name) => `yarn workspace ${name} run ${script}`).join(' && ');
  // npm runs members in the order given, whatever they depend on.
  const isOrdered = script === 'build' && having.length > 1 && having.every(({ name }) => name !== '');
  return `npm run ${script} ${isByName || isOrdered ? each('-w') : '--workspaces --if-present'}`;
}

function withDependenciesFirst(members: Package[], starts: Package[]): Package[] {
  const byName = new Map(members.map((member) => [member.name, member]));
  const seen = new Set<Package>();
  const visit = (member: Package | undefined): Package[] => {
    if (!member || seen.has(member)) return [];
    seen.add(member);
    return [...dependenciesOf(member).flatMap((name) => visit(byName.get(name))), member];
  };
  return starts.flatMap(visit);
}

function memberGlobs(top: string, { workspaces }: Package): { included: string[]; excluded: string[] } {
  const all = declaration
    .parse(pnpmWorkspace(top) ?? workspaces)
    .map((glob) => glob.replace(/^(!?)\.\//, '$1').replace(/\/$/, ''))
    .filter((glob) => /^!?[^!/]/.test(glob));
  return {
    included: all.filter((glob) => !glob.startsWith('!')),
    excluded: all.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
  };
}

function pnpmWorkspace(top: string): unknown {
  try {
    return parse(projectFile(top, 'pnpm-workspace.yaml') ?? '', { logLevel: 'error' });
  } catch {
    return undefined;
  }
}
