// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are GitHub's expressions

import { expect, test } from 'vitest';
import { holds, interpolate, UNKNOWN, valueAt } from '../../src/ci/github/expression.js';
import { CI, manifest, proposalFor, workflow } from './proposal.js';

const lookup = (path) => (path[0] === 'matrix' ? valueAt({ matrix: { os: 'Linux', n: 20 } }, path) : UNKNOWN);

test.each([
  ["matrix.os == 'linux' && matrix.n >= 18", true],
  ["${{ !contains(fromJSON('[18, 20]'), matrix['n']) }}", false],
  ['matrix.absent', false],
  ["steps.a.outputs.b == 'x'", undefined],
  ["steps.a.outputs.b == 'x' && failure()", false],
  ["steps.a.outputs.b == 'x' || (always())", true],
  ['matrix.os ==', undefined],
])('the condition %s is %s', (condition, expected) => {
  expect(holds(condition, lookup)).toBe(expected);
});

test('expressions are filled in, and unknown ones marked', () => {
  const text = "${{ matrix.x || format('v{0}', matrix.n) }} ${{ github.sha }}";
  expect(interpolate(text, lookup)).toBe('v20 «github.sha»');
});

test('jobs follow their needs, the install is the set-up, and a repeated build is one gate', async () => {
  const { gates, setup } = await proposalFor({
    'package.json': manifest({ build: 'tsc -b', test: 'vitest', lint: 'eslint .' }),
    [CI]: workflow({
      test: { needs: 'check', steps: ['pnpm install --frozen-lockfile', 'pnpm run build', 'pnpm test'] },
      check: [{ uses: 'actions/checkout@v4' }, 'pnpm install --frozen-lockfile', 'pnpm lint\npnpm build'],
    }),
  });
  expect(gates).toMatchObject([
    { run: 'pnpm lint', slot: 'build', origin: `${CI}, job check` },
    { run: 'pnpm build', slot: 'build' },
    { run: 'pnpm test', slot: 'test', origin: `${CI}, job test` },
  ]);
  expect(setup).toMatchObject({ run: 'pnpm install --frozen-lockfile', share: ['**/node_modules'] });
});

test('only workflows for pull requests count, and those for pushes where these show no tests', async () => {
  const others = {
    '.github/workflows/main.yml': workflow(
      { a: ['go test ./main'] },
      { on: { push: { branches: ['main'] } } },
    ),
    '.github/workflows/night.yml': workflow({ a: ['go test ./night'] }, { on: ['schedule'] }),
    '.github/workflows/tag.yml': workflow({ a: ['go test ./tag'] }, { on: { push: { tags: ['v*'] } } }),
    '.github/workflows/closed.yml': workflow(
      { a: ['go test ./closed'] },
      { on: { pull_request: { types: ['closed'] } } },
    ),
  };
  const both = await proposalFor({
    ...others,
    [CI]: workflow({ a: ['go test ./...'] }, { on: ['merge_group'] }),
  });
  expect(both.lines).toEqual(['go test ./...']);
  expect(both.reasons['.github/workflows/main.yml']).toBe('it does not check pull requests');
  expect((await proposalFor(others)).lines).toEqual(['go test ./main']);
});

test('a matrix gives one ordinary Linux combination for each part of the work', async () => {
  const matrix = {
    os: ['windows-latest', 'ubuntu-latest'],
    go: ['nightly', 1, 2],
    package: ['a', 'b'],
    exclude: [{ go: 1, package: 'b' }],
    include: [{ package: 'a', flags: '-race' }],
  };
  const run = 'go test ${{ matrix.flags }} -tags v${{ matrix.go }} ./${{ matrix.package }}';
  const { lines } = await proposalFor({
    [CI]: workflow({ a: { 'runs-on': '${{ matrix.os }}', strategy: { matrix }, steps: [run] } }),
  });
  expect(lines).toEqual(['go test -race -tags v1 ./a', 'go test  -tags v2 ./b']);
});

test('conditions, allowed failures, secrets and unknown values keep a step out, with the reason', async () => {
  const { lines, reasons } = await proposalFor({
    [CI]: workflow(
      {
        changes: [{ id: 'filter', uses: 'dorny/paths-filter@v3' }],
        a: {
          if: "needs.changes.outputs.go == 'true' && github.repository == 'some/name'",
          steps: [
            { run: 'go test ./main', if: "github.ref == 'refs/heads/main'" },
            { run: 'go test ./soft', 'continue-on-error': true },
            'go test ./softer || true',
            { run: 'go test ./live', env: { KEY: '${{ secrets.KEY }}' } },
            'go test ./$RUNNER_NAME',
            'go test ./${{ steps.pick.outputs.name }}\ngo vet ./...',
            { run: 'go test ./ps', shell: 'pwsh' },
            './mystery',
            { run: 'go test ./...', if: "runner.os == 'Linux'" },
          ],
        },
        mac: { 'runs-on': 'macos-14', steps: ['go test ./mac'] },
      },
      { env: { UNUSED: '${{ secrets.OTHER }}' } },
    ),
  });
  expect(lines).toEqual(['go vet ./...', 'go test ./...']);
  expect(reasons).toEqual({
    'go test ./main': expect.stringContaining('condition does not hold'),
    'go test ./soft': 'CI lets it fail',
    'go test ./softer || true': 'CI lets it fail',
    'go test ./live': 'it uses a secret',
    'go test ./$RUNNER_NAME': 'only CI knows $RUNNER_NAME',
    'go test ./«steps.pick.outputs.name»': 'only CI knows steps.pick.outputs.name',
    'go test ./ps': 'it is written for pwsh',
    './mystery': 'it is not known to build, lint or test',
    mac: 'it does not run on Linux',
  });
});

test('local workflows and actions are opened with their inputs, and known actions become commands', async () => {
  const files = {
    [CI]: workflow({ a: { uses: './.github/workflows/shared.yml', with: { tags: 'fast' } } }),
    '.github/workflows/shared.yml': workflow(
      {
        b: [
          { uses: 'golangci/golangci-lint-action@v8', with: { args: '--fast' } },
          { uses: './.github/actions/test', with: { tags: '${{ inputs.tags }}' } },
        ],
        again: { uses: './.github/workflows/shared.yml' },
      },
      { on: 'workflow_call' },
    ),
    '.github/actions/test/action.yml': `
inputs: {tags: {}, path: {default: ./...}}
runs:
  using: composite
  steps:
    - {run: "go test -tags \${{ inputs.tags }} \${{ inputs.path }}", shell: bash}
    - uses: ./.github/actions/test`,
  };
  const equipped = await proposalFor(files, { installed: ['golangci-lint'] });
  expect(equipped.lines).toEqual(['golangci-lint run --fast', 'go test -tags fast ./...']);
  const { reasons } = await proposalFor(files);
  expect(reasons['golangci-lint run --fast']).toBe('CI installs golangci-lint, which is not on the PATH');
});

test('a project in a sub-folder gets the steps that run there, and its workspace’s install', async () => {
  const { lines, setup, reasons } = await proposalFor(
    {
      'package.json': manifest({ lint: 'eslint .' }, { workspaces: ['services/*'] }),
      'package-lock.json': '{}',
      'services/api/package.json': manifest({ test: 'jest', lint: 'eslint .', build: 'tsc -b' }),
      'services/api/docs/Makefile': 'check:\n\tcodespell\n',
      [CI]: workflow({
        top: [
          'npm ci',
          'npm run lint',
          'npm --prefix services/api run build',
          'cd services/api/docs && make check',
        ],
        api: { defaults: { run: { 'working-directory': './services/api' } }, steps: ['npm test'] },
      }),
    },
    { folder: 'services/api' },
  );
  expect(lines).toEqual(['npm run build', 'cd docs && make check', 'npm test']);
  expect(setup).toMatchObject({ run: 'cd ../.. && npm ci', share: ['../../**/node_modules'] });
  expect(reasons['npm run lint']).toBe("it runs outside the project's folder");
});

test('a service is suggested with the variables that locate it, which the gate then leaves unset', async () => {
  const { lines, services } = await proposalFor({
    [CI]: workflow({
      a: {
        services: { db: { image: 'postgres:16', env: { POSTGRES_USER: 'app' } } },
        env: { STORE: 'postgres://app:pass@localhost:5432/shop', MODE: 'test' },
        steps: ['go test ./...'],
      },
    }),
  });
  expect(lines).toEqual(['MODE=test go test ./...']);
  expect(services).toMatchObject([
    {
      name: 'db',
      run: expect.stringContaining('initdb -D "$SUPERVISE_SERVICE_DIR" -U app'),
      ready: expect.stringContaining('shop'),
      env: { STORE: 'postgres://app@127.0.0.1:$SUPERVISE_PORT/shop' },
    },
  ]);
});

test('broken workflows are listed, and detection stands in for missing tests', async () => {
  const { gates, reasons } = await proposalFor({
    'package.json': manifest({ lint: 'eslint .', test: 'jest' }),
    [CI]: workflow({ a: ['npx eslint .'] }),
    '.github/workflows/bad.yml': 'on: [',
    '.github/workflows/loop.yml': 'a: &a [*a]',
  });
  expect(gates.map(({ run, origin }) => [run, origin])).toEqual([
    ['npx eslint .', `${CI}, job a`],
    ['npm test', undefined],
  ]);
  expect(Object.values(reasons)).toEqual(Array(2).fill(expect.stringContaining('not valid YAML')));
});

test.each([
  ['install', 4],
  ['$PWD/out', 4],
  ['/opt/lib', 2],
  ['../lib', 2],
])(
  'an install with the prefix %s, and the project built against it, leave %i gates',
  async (prefix, count) => {
    const steps = [
      'cmake -B b',
      'ctest --test-dir b',
      `cmake --install b --prefix ${prefix}`,
      'ctest --build-and-test t tb',
    ];
    const { lines } = await proposalFor({ [CI]: workflow({ test: steps }) });
    expect(lines).toEqual(steps.slice(0, count));
  },
);

test('a generator keeps its check across a refresh of the index', async () => {
  const steps = ['npm run build', 'git update-index -q --refresh\ngit diff-index --quiet HEAD --'];
  const { lines } = await proposalFor({
    'package.json': manifest({ build: 'tsc -b' }),
    [CI]: workflow({ a: steps }),
  });
  expect(lines[0]).toBe('npm run build && git update-index -q --refresh && git diff-index --quiet HEAD --');
});
