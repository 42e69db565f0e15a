import { join, relative } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { shellQuote } from '../../base/text.js';
import { foldersAbove, hasFile, namesIn, projectFile, reachesWorktrees } from './project-file.js';

export type PythonManager = 'uv' | 'poetry';

/** Poetry otherwise keeps the environment outside the worktree, where it outlives the commit that it was made for. */
export const POETRY_IN_PROJECT = 'POETRY_VIRTUALENVS_IN_PROJECT=true';
export const CREATE_VIRTUALENV = 'python3 -m venv .venv';

/** The names of extras, groups and requirements files that hold what checks need. */
const FOR_CHECKS = /^(dev|develop|development|tests?|testing|lint|linting|typing|types|mypy)$/;

const table = z.record(z.string(), z.unknown()).catch({});
const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).optional().catch(undefined);
const pyprojectSchema = z.object({
  project: optional({ dependencies: z.unknown().optional(), 'optional-dependencies': table }),
  'build-system': z.unknown().optional(),
  'dependency-groups': table,
  tool: optional({
    poetry: optional({
      extras: table,
      group: z.record(z.string(), z.object({ optional: z.boolean().optional() })).catch({}),
    }),
    uv: optional({ workspace: optional({ members: z.array(z.string().min(1)) }) }),
  }),
});
type Pyproject = z.infer<typeof pyprojectSchema>;

/** The line that fills the worktree's own environment. `tools` are the programs that the gates run from it. */
export function pythonInstall(
  folder: string,
  manager: PythonManager | undefined,
  tools: string[],
): string | undefined {
  const pyproject = readPyproject(folder);
  const extras = forChecks({
    ...pyproject.project?.['optional-dependencies'],
    ...pyproject.tool?.poetry?.extras,
  });
  const groups = forChecks(pyproject['dependency-groups']);
  const flags = (flag: string, names: string[]): string[] => names.map((name) => `${flag} ${name}`);
  if (manager === 'uv') {
    const isLocked = [folder, ...foldersAbove(folder)].some((each) => reachesWorktrees(each, ['uv.lock']));
    const others = groups.filter((name) => name !== 'dev');
    return [
      'uv sync',
      // With `--frozen`, work that leaves the lock file behind would pass, since `uv run` brings it up to date.
      ...(isLocked ? ['--locked'] : []),
      ...(pyproject.tool?.uv?.workspace ? ['--all-packages'] : []),
      ...flags('--extra', extras),
      ...flags('--group', others),
    ].join(' ');
  }
  if (manager === 'poetry') {
    const all = pyproject.tool?.poetry?.group ?? {};
    const optionalGroups = forChecks(all).filter((name) => all[name]?.optional);
    return [
      POETRY_IN_PROJECT,
      'poetry install --no-interaction',
      ...flags('--extras', extras),
      ...flags('--with', optionalGroups),
    ].join(' ');
  }

  const files = requirementsFiles(folder);
  const isPackage = hasFile(folder, 'setup.py') || Boolean(pyproject.project ?? pyproject['build-system']);
  if (files.length === 0 && !(isPackage && needsInstall(folder, pyproject))) return undefined;
  // pip reads groups only from version 25.1, so their packages are named one by one.
  const grouped = groups
    .flatMap((name) => pyproject['dependency-groups'][name])
    .filter((entry) => typeof entry === 'string');
  const declared = [
    ...grouped,
    ...files.map((name) => projectFile(folder, name)),
    JSON.stringify([
      pyproject.project?.dependencies,
      extras.map((name) => pyproject.project?.['optional-dependencies'][name]),
    ]),
  ].join('\n');
  const wanted = [
    ...(isPackage ? [`-e ${shellQuote(extras.length > 0 ? `.[${extras.join(',')}]` : '.')}`] : []),
    ...flags('-r', files.map(shellQuote)),
    ...new Set(grouped.map(shellQuote)),
    ...tools.filter((tool) => !new RegExp(`(^|")${tool}(?![\\w-])`, 'm').test(declared)),
  ];
  return `${CREATE_VIRTUALENV} && .venv/bin/pip install ${wanted.join(' ')}`;
}

export function isUvMember(folder: string): boolean {
  if (!hasFile(folder, 'pyproject.toml')) return false;
  return foldersAbove(folder).some((top) => {
    const members = readPyproject(top).tool?.uv?.workspace?.members ?? [];
    return members.length > 0 && picomatch.isMatch(relative(top, folder), members);
  });
}

/** A package with no dependencies is tested where it lies, unless it is under `src`. */
function needsInstall(folder: string, { project, 'dependency-groups': groups }: Pyproject): boolean {
  const lists = [
    project?.dependencies ?? [],
    Object.keys({ ...project?.['optional-dependencies'], ...groups }),
  ];
  const isDeclaredElsewhere = ['setup.py', 'setup.cfg'].some((name) =>
    /(install|extras)_require/.test(projectFile(folder, name) ?? ''),
  );
  return lists.flat().length > 0 || isDeclaredElsewhere || hasFile(folder, 'src');
}

function requirementsFiles(folder: string): string[] {
  const paths = [
    ...namesIn(folder),
    ...namesIn(join(folder, 'requirements')).map((name) => `requirements/${name}`),
  ];
  return paths.filter((path) => {
    if (!/requirements.*\.txt$/.test(path)) return false;
    const purpose = path.replace(/\.txt$/, '').replace(/[-_.]?requirements[-_./]?/, '');
    return purpose === '' || purpose === 'base' || FOR_CHECKS.test(purpose);
  });
}

function forChecks(named: Record<string, unknown>): string[] {
  return Object.keys(named).filter((name) => FOR_CHECKS.test(name));
}

function readPyproject(folder: string): Pyproject {
  try {
    return pyprojectSchema.parse(parse(projectFile(folder, 'pyproject.toml') ?? ''));
  } catch {
    return pyprojectSchema.parse({});
  }
}
