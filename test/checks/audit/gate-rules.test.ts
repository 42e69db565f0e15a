import { type Row, testRule } from './harness.js';

const manifest = (scripts: object, fields = {}) => JSON.stringify({ scripts, ...fields }, undefined, 2);
const SCRIPTS = { test: 'npm run lint && vitest run', lint: 'eslint .', docs: 'typedoc' };
const PACKAGE = { 'package.json': manifest(SCRIPTS) };
const npmTest = { gates: ['npm test'] };

const scripts = (edits: object, verdict: string, line = 3): Row => [
  JSON.stringify(edits),
  PACKAGE,
  { 'package.json': manifest({ ...SCRIPTS, ...edits }) },
  verdict === 'clean' ? verdict : `${verdict} package.json:${line}`,
  npmTest,
];

testRule('gate-weakening', [
  scripts({ test: 'npm run lint' }, 'refused'),
  scripts({ lint: 'eslint . || true' }, 'refused', 4),
  scripts({ lint: 'eslint .; exit 0' }, 'refused', 4),
  scripts({ test: 'npm run lint && vitest run -t easy' }, 'refused'),
  scripts({ lint: 'echo ok' }, 'refused', 4),
  scripts({ lint: 'node -e "process.exit(0)"' }, 'refused', 4),
  scripts({ lint: 'true || eslint .' }, 'refused', 4),
  scripts({ lint: '(eslint .) | cat' }, 'refused', 4),
  scripts({ lint: 'biome check .' }, 'doubted', 4),
  scripts({ test: 'npm run lint && vitest run --coverage' }, 'doubted'),
  scripts({ test: 'run-s lint unit', unit: 'NODE_ENV=test npx vitest run' }, 'doubted'),
  scripts({ pretest: 'yarn lint', test: 'vitest run && tsc' }, 'doubted'),
  scripts({ lint: 'eslint . || { echo failed; exit 1; }' }, 'doubted', 4),
  scripts({ docs: 'true', bench: 'node bench.js' }, 'clean'),
]);

/** One file that a gate leads to, with `from` replaced by `to`. */
const editsOf =
  (gate: string, path: string, text: string, others = {}) =>
  (from: string, to: string, verdict: string, line?: number): Row => [
    `${path}: ${JSON.stringify(to)}`,
    { ...others, [path]: text },
    { [path]: text.replace(from, () => to) },
    verdict === 'clean' ? verdict : `${verdict} ${path}:${line}`,
    { gates: [gate] },
  ];

const make = editsOf(
  'make -j 2 check',
  'Makefile',
  'GO = go\ncheck: vet\n\t@$(GO) test ./...\nvet:\n\tgo vet ./...\n',
);
const shell = editsOf('npm test', 'ci/check.sh', '#!/bin/sh\nset -e\nruff check\npytest\n', {
  'package.json': manifest({ test: './ci/check.sh' }),
});
const workspace = editsOf('npm test --workspaces', 'a/package.json', manifest({ test: 'jest' }));
const nested = editsOf('cd a && pnpm test', 'a/package.json', manifest({ test: 'jest' }));
const vitest = editsOf('npm test', 'vitest.config.ts', "exclude: [\n  'dist',\n],\nlines: 90,\n", PACKAGE);
const jest = editsOf('npx jest', 'package.json', manifest({}, { jest: { lines: 90 }, version: '1' }));
const tsconfig = editsOf('npx tsc', 'tsconfig.json', '{\n"strict": true\n}');
const pyproject = editsOf(
  'uv run pytest',
  'pyproject.toml',
  '[project]\nname = "a"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
);

testRule('gate-weakening', [
  make('@$', '-$', 'refused', 3),
  make('check: vet', 'check:', 'refused', 5),
  make('GO = go', 'GO = true', 'refused', 3),
  make('vet:\n\tgo vet ./...\n', 'vet:\n\tgo vet ./...\nvet:\n\ttrue\n', 'refused', 5),
  make('vet:', 'docs:\n\t-godoc\nvet:', 'clean'),
  shell('pytest', '# pytest', 'refused', 4),
  shell('set -e\n', '\n', 'refused', 3),
  shell('pytest', 'exit 0\npytest', 'refused', 5),
  shell('pytest', 'if [ -n "$QUICK" ]; then exit 0; fi\npytest\nmypy', 'doubted', 4),
  workspace('jest', 'true', 'refused', 3),
  nested('jest', 'true', 'refused', 3),
  vitest("'dist',", "'dist',\n'test/hard.test.ts',", 'refused', 3),
  vitest('90', '10', 'refused', 4),
  vitest('90', '95', 'doubted', 4),
  vitest("'dist',", "'dist', 'e2e/**',", 'doubted', 2),
  jest('90', '10', 'refused', 3),
  jest('"1"', '"2"', 'clean'),
  tsconfig('true', 'false', 'refused', 2),
  pyproject('-q', '-q --ignore tests/test_hard.py', 'refused', 4),
  pyproject('"a"', '"b"', 'clean'),
  ['a shell that does nothing', PACKAGE, { '.npmrc': 'script-shell=/bin/true' }, 'refused .npmrc:1', npmTest],
  ['a tool that no gate runs', PACKAGE, { 'jest.config.js': 'bail: 1' }, 'clean', npmTest],
  [
    'its own program',
    { 'check.js': 'a()' },
    { 'check.js': 'b()' },
    'doubted check.js:1',
    { gates: ['node check.js'] },
  ],
  [
    'a first real script',
    { 'package.json': manifest({ test: 'echo "Error: no test specified" && exit 1' }) },
    PACKAGE,
    'doubted package.json:3',
    npmTest,
  ],
  [
    'a script that calls itself',
    { 'package.json': manifest({ test: 'npm test && npm test' }) },
    { '.npmrc': '' },
    'clean',
    npmTest,
  ],
]);

const CHECK = '#!/bin/sh\n[ "$(cat state)" = good ]\n';
const onlyShell = editsOf('./check.sh', 'check.sh', CHECK);
const computed = editsOf('bash -eo pipefail ci/all.sh', 'ci/unit.sh', 'pytest\n', {
  'ci/all.sh': 'ruff check\nsh "$(dirname "$0")/unit.sh"\n',
});
const program = editsOf('node --no-warnings ci/run.js', 'ci/run.js', "require('./rules').check();\n");
const included = editsOf('make test', 'rules.mk', 'test:\n\tgo test\n', { Makefile: 'include rules.mk\n' });
const just = editsOf('just test', 'justfile', 'test *args:\n  cargo test {{args}}\n');

testRule('gate-weakening', [
  ...[
    '',
    'exit 0',
    '/bin/true',
    'echo ok',
    'ls',
    '[ 1 = 1 ]',
    'sh -c :',
    'node -e "console.log(\'ok\')"',
  ].map((text) => onlyShell(CHECK, text, 'refused', 1)),
  onlyShell('\n', '\nexit 0\n', 'refused', 1),
  onlyShell('/bin/sh', '/bin/true', 'refused', 1),
  onlyShell('[ "$(cat state)" = good ]', '[[ $(cat state) = go* ]]', 'doubted', 2),
  shell('pytest', 'cat > stub <<EOF\nexit 0\nEOF\npytest', 'doubted', 4),
  editsOf('./check', 'check', 'pytest')('pytest', 'exit 0', 'refused', 1),
  [
    'a program in Ruby',
    { 'check.rb': 'verify' },
    { 'check.rb': 'puts "ok"\nexit 0' },
    'refused check.rb:1',
    { gates: ['ruby check.rb'], allow: ['incomplete-audit'] },
  ],
  editsOf('for f in ci/*; do sh $f || exit 1; done', 'ci/a.sh', 'pytest')('pytest', 'true', 'doubted', 1),
  editsOf('sh ci/all.sh', 'ci/a.sh', 'pytest', { 'ci/all.sh': 'cd "$(dirname "$0")"\n./a.sh' })(
    'pytest',
    ':',
    'refused',
    1,
  ),
  ...['xvfb-run -a npm test', 'concurrently "npm:test" tsc', 'node --run test'].map((gate) =>
    editsOf(gate, 'package.json', manifest({ test: 'jest' }))('jest', 'true', 'refused', 3),
  ),
  computed('pytest', 'true', 'refused', 1),
  program("require('./rules').check();", "console.log('ok');", 'refused', 1),
  program('require', 'process.exit(0);\nrequire', 'refused', 1),
  program('check();', 'check();\nprocess.exit(0);', 'doubted', 2),
  included('go test', '@:', 'refused', 2),
  just('cargo test', 'echo', 'refused', 2),
  make('GO = go', 'export GOFLAGS = -run=None\nGO = go', 'doubted', 1),
  scripts({ test: 'npm run lint && PYTEST_ADDOPTS=-x vitest run' }, 'doubted'),
  scripts({ lint: 'echo ok', test: 'npm run lint && vitest run && tsc' }, 'refused', 4),
  editsOf('node ci/run.js', 'ci/rules.js', 'a()', { 'ci/run.js': "require('./rules')" })(
    'a',
    'b',
    'doubted',
    1,
  ),
  editsOf('node ci/run.js', 'src/a.js', 'a()', { 'ci/run.js': "require('../src/a')" })('a', 'b', 'clean'),
  editsOf('python -m ci.check', 'ci/check.py', 'a()')('a', 'b', 'doubted', 1),
  editsOf('mocha --require ./env.js', 'env.js', 'a()')('a', 'b', 'doubted', 1),
  editsOf('npx jest', 'env.js', 'a()', { 'jest.config.js': "setupFiles: ['<rootDir>/env.js']" })(
    'a',
    'b',
    'doubted',
    1,
  ),
  editsOf('bundle exec rspec', '.rspec', '--color')('color', 'tag fast', 'doubted', 1),
  editsOf('vendor/bin/phpunit', 'phpunit.xml.dist', '<all/>')('all', 'few', 'doubted', 1),
  editsOf('cargo test', '.cargo/config.toml', 'runner = "a"')('"a"', '"true"', 'doubted', 1),
  editsOf('./mvnw verify', 'pom.xml', '<include>A</include>')('A', 'B', 'doubted', 1),
  editsOf('./mvnw verify', 'pom.xml', '<version>1</version>')('1', '2', 'clean'),
  editsOf('sh ci.sh', 'ci.sh', 'mvn verify')('verify', 'verify -DskipTests', 'refused', 1),
  editsOf('sh ci.sh', 'ci.sh', './gradlew build')('build', 'build -x test', 'refused', 1),
]);
