// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are GitHub's expressions

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadSettings } from '../../src/config/settings.js';
import { starterSettings } from '../../src/config/starter.js';
import { CI, manifest, proposalFor, workflow } from './proposal.js';

test('nothing that publishes or installs for the machine is taken, however it is hidden', async () => {
  const refused = [
    'sudo make test',
    'npm i -g turbo',
    'pip install --user pytest',
    'mvn -B deploy',
    './gradlew check publishToMavenLocal',
    'docker build --push .',
    'git -c user.name=bot commit -am x',
    'echo x > ~/.npmrc',
    'npm test',
    'npm run build',
    'npm run check',
    'npm run lint',
    'npm run "$TASK"',
    'pnpm -r test:all',
    'npx turbo run types bundle',
    'composer test',
    'make verify',
    'make install',
    'sh scripts/test.sh',
  ];
  const { lines, reasons } = await proposalFor({
    'package.json': manifest({
      test: 'jest',
      posttest: 'codecov',
      build: 'tsc && npm run after',
      after: 'npm publish',
      check: 'concurrently "npm:after" "eslint ."',
      lint: 'node lint.js',
      compile: 'tsc && aws s3 sync dist s3://b',
    }),
    'lint.js': "spawnSync('git', ['push']);",
    'a/package.json': manifest({ 'test:all': 'jest && git push', bundle: 'rollup -c && ./upload.sh' }),
    'composer.json': manifest({ test: ['phpunit', '@send'], send: 'curl -T out https://example.com' }),
    Makefile: 'verify: tools\n\tgo test ./...\ntools:\n\tapt-get install x\n',
    'scripts/test.sh': 'pytest\ntwine upload dist/*\n',
    [CI]: workflow({ a: [...refused, 'go test ./... && git push'] }, { env: { TASK: 'compile' } }),
  });
  expect(lines).toEqual(['TASK=compile go test ./...']);
  expect(Object.values(reasons)).toEqual(
    Array(refused.length + 1).fill(expect.stringMatching(/^it (uploads|installs or writes outside)/)),
  );
  expect(reasons['npm run build']).toBe('it uploads, publishes or deploys, through npm publish');
});

test('a detected gate that publishes is not written either', async () => {
  const { lines, reasons } = await proposalFor({ 'package.json': manifest({ test: 'jest && npm publish' }) });
  expect([lines, Object.keys(reasons)]).toEqual([[], ['npm test']]);
});

test.each([
  [
    'pip gets a virtualenv',
    ['python -m pip install -r requirements.txt', 'pytest -q'],
    'python3 -m venv .venv && .venv/bin/python -m pip install -r requirements.txt',
    ['. .venv/bin/activate && pytest -q'],
  ],
  [
    "CI's own virtualenv is kept",
    ['python -m venv env\nsource env/bin/activate\npip install -e .\nmypy\npytest'],
    'python -m venv env && env/bin/pip install -e .',
    ['. env/bin/activate && mypy', '. env/bin/activate && pytest'],
  ],
  [
    'Poetry installs into the worktree',
    ['pip install poetry', 'poetry install --with dev', 'poetry run pytest'],
    'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --with dev',
    ['poetry run pytest'],
  ],
  [
    'uv runs a tool',
    ['uv sync --locked', 'uv run --group test pytest'],
    'uv sync --locked',
    ['uv run --group test pytest'],
  ],
  ['Maven stops before install', ['./mvnw -B clean install'], undefined, ['./mvnw -B clean verify']],
  [
    'a folder that the job makes is entered',
    ['mkdir out && cd out\ncmake ..\nmake -j2\nctest'],
    undefined,
    ['mkdir -p out && cd out && cmake ..', 'cd out && make -j2', 'cd out && ctest'],
  ],
  [
    'a formatter counts only with its comparison',
    ['cargo fmt', 'cargo test', 'go mod tidy', 'git diff --exit-code'],
    undefined,
    ['cargo test', 'go mod tidy && git diff --exit-code'],
  ],
  [
    'a constant condition is decided',
    ['if [ "a" == "b" ]; then T=x; else T=y; fi\ngo test ./$T'],
    undefined,
    ['go test ./y'],
  ],
  ['a test goes with its build', ['cmake -B ${{ runner.temp }}/b', 'ctest'], undefined, []],
  ['another toolchain is not assumed', ['rustup default nightly', 'cargo test'], undefined, []],
])('%s', async (_, steps, setup, lines) => {
  const proposal = await proposalFor({ [CI]: workflow({ a: steps }) });
  expect([proposal.setup?.run, proposal.lines]).toEqual([setup, lines]);
});

test('a job that needs a server, another configuration or a missing program yields to the plain one', async () => {
  const { lines, reasons } = await proposalFor({
    [CI]: workflow({
      served: ['docker compose up -d', 'go test ./served'],
      plain: ['cmake -B b', 'ctest --test-dir b'],
      checked: ['cmake -B b -DCHECKED=ON', 'ctest --test-dir b'],
      other: ['bazel test //...'],
    }),
  });
  expect(lines).toEqual(['cmake -B b', 'ctest --test-dir b']);
  expect(Object.keys(reasons)).toEqual(['served', 'checked', 'other']);
});

test('of many variables, a gate keeps those that a tool or the project reads', async () => {
  const env = { BUCKET: 'a', REGION: 'b', SHOP_MODE: 'c', GOFLAGS: '-v', FORCE_COLOR: '1' };
  const { lines } = await proposalFor({
    'main.go': 'os.Getenv("SHOP_MODE")',
    [CI]: workflow({ a: ['go test'] }, { env }),
  });
  expect(lines).toEqual(['SHOP_MODE=c GOFLAGS=-v go test']);
});

test('the lines run under sh with their folder and variables, and a pipe hides no failure', async () => {
  const step = {
    run: 'export LEVEL="$NOTE 2"\nnode test.js \\\n  "$LEVEL"\nnode test.js wrong | tee log',
    'working-directory': 'a b',
    env: { NOTE: "it's $(x)", DATA: '${{ github.workspace }}/data' },
  };
  const { top, lines } = await proposalFor({
    data: '',
    'a b/test.js':
      'fs = require("fs"); fs.statSync(process.env.DATA); process.exit(process.argv[2] === "it\'s $(x) 2" ? 0 : 3)',
    [CI]: workflow({ a: [step] }),
  });
  expect(lines.map((line) => execaSync('sh', ['-c', line], { cwd: top, reject: false }).exitCode)).toEqual([
    0, 3,
  ]);
});

test('no text from CI breaks the settings that are written', async () => {
  const { top, gates, services, lines } = await proposalFor({
    [CI]: workflow({
      'a\nworkers: 99\u001b[2J': {
        services: { 'db\nx: [': { image: 'redis' } },
        env: { REDIS_URL: 'redis://localhost:6379/\nhold: true' },
        steps: [
          'go test -run "a: b # c" ./...',
          'for p in a b; do\n  go vet ./$p\ndone',
          'go test \u001b[2J',
        ],
      },
    }),
  });
  const text = starterSettings({ agents: [], gates, services, envFiles: [] });
  writeFileSync(join(top, 'supervise.yaml'), text);
  const settings = loadSettings(top, {}, top);
  expect(lines).toHaveLength(2);
  expect(settings.gates.map(({ run }) => run)).toEqual(lines);
  expect([settings.workers, settings.hold, text.includes('\u001b')]).toEqual([4, false, false]);
  const suggestion = /^# services:\n.*/m.exec(text)[0].replace(/^# /gm, '');
  expect(parse(suggestion).services[0].run).toBe(services[0].run);
});
