import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { detectGates } from '../../src/config/detect/gates.js';
import { proposeProject } from '../../src/config/detect/proposal.js';
import { detectSetup } from '../../src/config/detect/setup.js';
import { project } from './project.js';

const json = JSON.stringify;
const linesOf = (gates) => gates.map(({ run }) => run);
const members = {
  'packages/app/package.json': json({
    name: 'app',
    scripts: { build: 'b', test: 't' },
    dependencies: { lib: '*' },
  }),
  'packages/lib/package.json': json({ name: 'lib', scripts: { build: 'b' } }),
};
const pnpm = {
  ...members,
  'pnpm-workspace.yaml': 'packages: [packages/*]',
  'pnpm-lock.yaml': '',
  'package.json': json({ scripts: { test: 't' } }),
};
const cmake = { 'CMakeLists.txt': 'option(BUILD_TESTS "Tests" OFF)\nenable_testing()' };
const php = { 'composer.json': json({ 'require-dev': { 'phpunit/phpunit': '11' } }), 'phpunit.xml': '' };
const pytest = { 'tests/test_a.py': 'def test_a(): pass' };

test.each([
  [pnpm, ['pnpm -r run build', 'pnpm test'], ['pnpm install --frozen-lockfile']],
  [
    { ...members, 'package.json': json({ workspaces: ['packages/*'] }) },
    ['npm run build -w lib -w app', 'npm run test --workspaces --if-present'],
    ['npm install --no-package-lock'],
  ],
  [{ 'pom.xml': '', Makefile: 'test:\n' }, ['mvn -B verify'], []],
  [{ 'build.gradle.kts': '', gradlew: '' }, ['sh ./gradlew check --no-daemon'], []],
  [
    { ...cmake, Makefile: 'test:\n' },
    [
      'cmake -S . -B build -DBUILD_TESTS=ON && cmake --build build',
      'ctest --test-dir build --output-on-failure --no-tests=error',
    ],
    [],
  ],
  [{ 'CMakeLists.txt': '# enable_testing()', Makefile: 'test:\n' }, ['make test'], []],
  [
    {
      ...cmake,
      'CMakePresets.json': json({
        buildPresets: [{ name: 'b', configurePreset: 'c' }],
        testPresets: [{ name: 't', configurePreset: 'c' }],
      }),
    },
    ['cmake --preset c && cmake --build --preset b', 'ctest --preset t --output-on-failure'],
    [],
  ],
  [{ 'A.sln': '', 'A.csproj': '' }, ['dotnet build A.sln', 'dotnet test A.sln --no-build'], []],
  [
    { Gemfile: "gem 'rubocop'", '.rubocop.yml': '', '.rspec': '' },
    ['bundle exec rubocop', 'bundle exec rspec'],
    ['bundle config set --local path vendor/bundle && bundle install'],
  ],
  [php, ['vendor/bin/phpunit'], ['composer install --no-interaction']],
  [{ ...pytest, 'pyproject.toml': '[project]\ndependencies = []' }, ['python3 -m pytest'], []],
  [{ 'Cargo.toml': '[workspace]\ndefault-members = ["a"]' }, ['cargo test'], []],
  [{ 'go.work': 'use (\n\t./a\n)', 'a/go.mod': '' }, ['go vet ./a/...', 'go test ./a/...'], []],
  [
    {
      ...pytest,
      'uv.lock': '',
      'pyproject.toml':
        '[project.optional-dependencies]\ntest = []\ngpu = []\n[dependency-groups]\nlint = []',
    },
    ['uv run python -m pytest'],
    ['uv sync --locked --extra test --group lint'],
  ],
  [
    { ...pytest, 'pyproject.toml': '[tool.uv.workspace]\nmembers = ["packages/*"]' },
    ['uv run python -m pytest'],
    ['uv sync --all-packages'],
  ],
  [
    { ...pytest, 'pyproject.toml': '[tool.poetry.group.test]\noptional = true' },
    ['poetry run python -m pytest'],
    ['POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction --with test'],
  ],
  [
    {
      ...pytest,
      'setup.py': '',
      'requirements.txt': 'pytest==8',
      'requirements-docs.txt': '',
      'mypy.ini': '[mypy]',
    },
    ['.venv/bin/mypy .', '.venv/bin/python -m pytest'],
    ['python3 -m venv .venv && .venv/bin/pip install -e . -r requirements.txt mypy'],
  ],
])('init proposes for %j', (files, lines, setups) => {
  const { gates, ecosystems } = proposeProject(project(files));
  expect([linesOf(gates), ecosystems.flatMap(({ setup }) => setup?.run ?? [])]).toEqual([lines, setups]);
});

test.each([
  [pnpm, ['pnpm test'], 'pnpm install --frozen-lockfile'],
  [{ 'pom.xml': '', ...cmake, ...php, Makefile: 'test:\n' }, ['make test'], undefined],
  [{ ...pytest, 'requirements.txt': 'pytest' }, ['python3 -m pytest'], undefined],
  [{ ...pytest, 'poetry.lock': '' }, ['poetry run python -m pytest'], undefined],
  [{ 'pom.xml': '' }, ['mvn -B verify'], undefined],
  [php, ['vendor/bin/phpunit'], 'composer install --no-interaction'],
  [{ 'pyproject.toml': '[tool.mypy]\nfiles = ["src"]' }, ['mypy'], undefined],
  [{ 'mypy.ini': '[mypy]\n[other]\nfiles = a', 'setup.cfg': '[mypy]\nfiles = b' }, ['mypy .'], undefined],
])('a run without settings adds nothing to gates that it has, in %j', (files, lines, setup) => {
  const folder = project(files);
  expect([linesOf(detectGates(folder)), detectSetup(folder)?.run]).toEqual([lines, setup]);
});

test("Composer installs for detected gates, but not for the user's own", () => {
  const folder = project(php);
  expect([detectSetup(folder)?.share, detectSetup(folder, false)]).toEqual([['vendor'], undefined]);
});

test("a workspace's member installs at the top, and builds what it depends on", () => {
  const top = project({ ...pnpm, 'other/package.json': json({ dependencies: { a: '1' } }) });
  execaSync('git', ['init'], { cwd: top });
  execaSync('git', ['add', '.'], { cwd: top });
  const app = join(top, 'packages/app');
  expect(detectSetup(app)).toEqual({
    run: 'cd ../.. && pnpm install --frozen-lockfile',
    share: ['../../**/node_modules'],
  });
  expect(linesOf(proposeProject(app).gates)).toEqual([
    'cd ../.. && pnpm --filter lib run build',
    'pnpm test',
  ]);
  expect(detectSetup(join(top, 'other'))?.run).toBe('npm install --no-package-lock');
});

test("a member with no checks of its own gets the top's", () => {
  const top = project({
    'package.json': json({ workspaces: ['packages/*'], scripts: { build: 'tsc -b', test: 'vitest' } }),
    'packages/app/package.json': json({ name: 'app' }),
  });
  execaSync('git', ['init'], { cwd: top });
  expect(linesOf(proposeProject(join(top, 'packages/app')).gates)).toEqual([
    'cd ../.. && npm run build',
    'cd ../.. && npm test',
  ]);
});
