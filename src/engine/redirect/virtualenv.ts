// Poetry, uv and Pipenv prefer an active Python environment to the project's own, and would install into the user's.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isUnder } from '../../base/path-globs.js';
import type { JobSandbox } from '../../checks/check.js';

/** For the set-up, unless its line asks for the active environment. That one's programs stay on the PATH. */
export function withoutActiveVirtualenv(sandbox: JobSandbox, line: string): JobSandbox {
  if (line.includes('VIRTUAL_ENV') || hasOwnActive(sandbox)) return sandbox;
  const { VIRTUAL_ENV: _active, ...env } = sandbox.env;
  // Compilers need CONDA_PREFIX, and these tools leave a conda environment alone if it is called `base`.
  return { ...sandbox, env: env.CONDA_PREFIX === undefined ? env : { ...env, CONDA_DEFAULT_ENV: 'base' } };
}

/** Where the worktree has a `.venv`, a tool such as `poetry run` is to find that one, whatever the user's settings. */
export function withOwnVirtualenv(sandbox: JobSandbox): JobSandbox {
  const { cwd, top = cwd, env } = sandbox;
  const own = [cwd, top]
    .map((folder) => join(folder, '.venv'))
    .find((path) => existsSync(join(path, 'pyvenv.cfg')));
  if (own === undefined || hasOwnActive(sandbox)) return sandbox;
  const isAnyActive = (env.VIRTUAL_ENV ?? env.CONDA_PREFIX) !== undefined;
  const choice: Record<string, string> = isAnyActive
    ? { VIRTUAL_ENV: own }
    : { POETRY_VIRTUALENVS_IN_PROJECT: 'true' };
  return { ...sandbox, env: { ...env, ...choice } };
}

function hasOwnActive({ env, cwd, top = cwd }: JobSandbox): boolean {
  return env.VIRTUAL_ENV !== undefined && isUnder(env.VIRTUAL_ENV, top);
}
