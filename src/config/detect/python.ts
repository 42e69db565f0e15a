import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { GateEntry } from '../schema.js';
import type { Ecosystem } from './ecosystem.js';
import { hasFile, projectFile } from './project-file.js';
import { isUvMember, type PythonManager, pythonInstall } from './python-install.js';

const CONFIG_FILES = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];
/** In the order in which mypy looks for them. */
const MYPY_FILES = ['mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'];
const TEST_FILE = /^test.*\.py$|_test\.py$/;

/** The checks, with whatever Python and tools the user's environment has, unless uv or Poetry provides them. */
export function pythonGates(folder: string): GateEntry[] {
  const manager = managerOf(folder);
  return gatesThrough(folder, manager ? `${manager} run ` : '');
}

/** The checks, in an environment of the worktree's own if the project declares what goes in one. */
export function pythonProject(folder: string): Ecosystem | undefined {
  const manager = managerOf(folder) ?? (isUvMember(folder) ? 'uv' : undefined);
  const tools = gatesThrough(folder, '').flatMap(({ name = '' }) => (name === 'unittest' ? [] : name));
  const run = pythonInstall(folder, manager, tools);
  const gates = gatesThrough(folder, manager ? `${manager} run ` : run ? '.venv/bin/' : '');
  if (gates.length === 0 && run === undefined) return undefined;
  // A virtualenv's scripts name their own path, so a copy would run the original.
  return { name: 'python', gates, setup: run === undefined ? undefined : { run, share: [] } };
}

function gatesThrough(folder: string, runner: string): GateEntry[] {
  const has = (...names: string[]): boolean => hasFile(folder, ...names);
  const config = configOf(folder);
  const python = runner ? `${runner}python` : 'python3';
  const gates: GateEntry[] = [];

  if (has('ruff.toml', '.ruff.toml') || /^\[tool\.ruff[\].]/m.test(config)) {
    gates.push({ name: 'ruff', run: `${runner}ruff check .`, slot: 'build' });
  }
  if (has('mypy.ini', '.mypy.ini') || /^\[(tool\.)?mypy\]/m.test(config)) {
    gates.push({ name: 'mypy', run: `${runner}mypy${mypyNamesItsFiles(folder) ? '' : ' .'}`, slot: 'build' });
  }

  const tests = ['tests', 'test', '.'].find((name) => testFiles(folder, name).length > 0);
  const usesUnittest =
    tests && testFiles(folder, tests).every((file) => /\bunittest\b/.test(projectFile(folder, file) ?? ''));
  const usesPytest =
    has('pytest.ini', 'conftest.py', 'tests/conftest.py') || /^[^#\n]*\bpytest\b/m.test(config);
  if (usesPytest || (tests && !usesUnittest)) {
    gates.push({ name: 'pytest', run: `${python} -m pytest`, slot: 'test' });
  } else if (tests) {
    // From the top, discovery finds nothing in a folder that is no package, and older Pythons call that a pass.
    const start = tests === '.' || has(`${tests}/__init__.py`) ? '' : ` -s ${tests}`;
    gates.push({ name: 'unittest', run: `${python} -m unittest discover${start}`, slot: 'test' });
  }
  return gates;
}

function configOf(folder: string): string {
  return CONFIG_FILES.map((name) => projectFile(folder, name) ?? '').join('\n');
}

function managerOf(folder: string): PythonManager | undefined {
  const config = configOf(folder);
  if (hasFile(folder, 'uv.lock') || /^\[tool\.uv[\].]/m.test(config)) return 'uv';
  if (hasFile(folder, 'poetry.lock') || /^\[tool\.poetry[\].]/m.test(config)) return 'poetry';
  return undefined;
}

/** A path on the command line would override the configuration's own choice. */
function mypyNamesItsFiles(folder: string): boolean {
  const section = MYPY_FILES.flatMap((name) => (projectFile(folder, name) ?? '').split(/^(?=\[)/m)).find(
    (text) => /^\[(tool\.)?mypy\]/.test(text),
  );
  return /^[ \t]*(files|packages|modules)[ \t]*[=:]/m.test(section ?? '');
}

function testFiles(folder: string, inner: string): string[] {
  try {
    const paths = readdirSync(join(folder, inner), { encoding: 'utf8', recursive: inner !== '.' });
    return paths.filter((path) => TEST_FILE.test(basename(path))).map((path) => join(inner, path));
  } catch {
    return [];
  }
}
