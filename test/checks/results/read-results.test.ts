import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readResults } from '../../../src/checks/results/read-results.js';
import { Checkout, failuresOf, namesOf } from './checkout.js';

const FAILING = `import { test } from 'node:test'; test('ok', () => {}); test('bad', () => { throw new Error('no'); });`;
const scripts = (scripts: Record<string, string>): Record<string, string> => ({
  'package.json': JSON.stringify({ scripts }),
});

describe('whether a red gate was read whole', () => {
  const test = 'node --test';
  const MAKEFILE = `check: test lint\ntest: build\n\t${test}\nbuild:\n\t@tsc\nlint:\n\ttsc\nelsewhere: test unseen\n`;

  it.each<[boolean, string, Record<string, string>?]>([
    [true, test],
    [true, `tsc && ${test} && echo done`],
    [true, 'node a.test.mjs'],
    [true, 'npm ci && npm test', scripts({ ci: `${test} && tsc`, pretest: 'tsc', test: `CI=1 ${test}` })],
    [true, 'make test', { Makefile: MAKEFILE }],
    [true, 'sh check.sh', { 'check.sh': `set -e\ntsc\n${test}\n` }],
    [false, `${test} && tsc`],
    [false, `${test}; tsc`],
    [false, `${test} && ${test}`],
    [false, `${test} | tee log`],
    [false, `${test} || ./cleanup`],
    [false, `tsc; failed=$?; ${test}; exit $failed`],
    [false, `c8 ${test}`],
    [false, 'node scripts/everything.mjs'],
    [false, `node scripts/unit-tests.mjs && ${test}`],
    [false, 'npm test', scripts({ test: `${test} && tsc` })],
    [false, 'npm test', scripts({ test, posttest: 'tsc' })],
    [false, 'run-p types test', scripts({ test, types: 'tsc' })],
    [false, 'run-s test "types -- -b"', scripts({ test, types: 'tsc' })],
    [false, 'make check', { Makefile: MAKEFILE }],
    [false, 'make elsewhere', { Makefile: MAKEFILE }],
    [false, 'sh check.sh', { 'check.sh': `set -e\n${test}\ntsc\n` }],
  ])('is %s for %s %j', async (isWhole, line, files) => {
    const project = new Checkout({ 'a.test.mjs': FAILING, ...files });
    const results = await readResults({ ...(await project.run(test)), line });
    expect(results).toMatchObject({ counts: { passed: 1, failed: 1 }, isWhole });
  });

  it('is false when the tests passed and something else failed', async () => {
    const project = new Checkout({ 'a.test.mjs': `import { test } from 'node:test'; test('ok', () => {});` });
    expect((await project.read(`${test} && false`)).isWhole).toBe(false);
    expect((await project.read(`${test} && true`)).isWhole).toBe(true);
  });

  it('is false when the runner was killed, or its output stops short', async () => {
    const project = new Checkout({ 'a.test.mjs': FAILING });
    const request = await project.run(`${test} --test-reporter=tap`);
    expect(await readResults({ ...request, exitCode: 137 })).toMatchObject({ isWhole: false });

    const start = readFileSync(request.outputFile, 'utf8').split('1..2')[0] ?? '';
    expect(await readResults(project.printed(test, start))).toMatchObject({
      counts: { failed: 1 },
      isWhole: false,
      namesAll: false,
    });
  });
});

describe('workspaces', () => {
  const files = {
    'package.json': JSON.stringify({ workspaces: ['packages/*'] }),
    ...Object.fromEntries(
      ['a', 'b'].flatMap((name) => [
        [
          `packages/${name}/package.json`,
          JSON.stringify({ name: `@x/${name}`, version: '1.0.0', scripts: { test: 'node --test' } }),
        ],
        [`packages/${name}/t.test.mjs`, FAILING],
      ]),
    ),
  };

  it('gives one result, with paths from the root, and narrows to one package', async () => {
    const project = new Checkout(files);
    const results = await project.read('npm test --workspaces');
    const failures = failuresOf(results);
    expect(failures).toMatchObject([
      { name: 'packages/a > bad', file: 'packages/a/t.test.mjs' },
      { name: 'packages/b > bad', file: 'packages/b/t.test.mjs' },
    ]);
    expect(results.isWhole).toBe(false);

    expect((await project.narrow('npm test --workspaces', failures)).outcomes).toEqual(['failed', 'failed']);
    const one = await project.narrow('npm test --workspaces', failures.slice(1));
    expect(namesOf(one.results, 'failed')).toEqual(['packages/b > bad']);
  });

  it.each([
    ['pnpm -r test', 'packages/a test: ', 'packages/b test: '],
    ['lerna run test --stream', '@x/a: ', '@x/b: '],
    ['yarn workspaces foreach -Ap run test', '[@x/a]: ', '[@x/b]: '],
  ])('reads the interleaved lines of %s', async (line, a, b) => {
    const output = ['TAP version 13', 'not ok 1 - bad', '1..1']
      .map((text) => `${a}${text}\n${b}${text}\n`)
      .join('');
    const results = await readResults(new Checkout(files).printed(line, output));
    expect(namesOf(results, 'failed')).toEqual(['packages/a > bad', 'packages/b > bad']);
  });
});

describe('plain TAP', () => {
  const read = (output: string) => readResults(new Checkout().printed('bats test', output));

  it('reads directives, subtests and comments', async () => {
    const results = await read(
      '1..4\nok 1 first\nnot ok 2 second\n# it went wrong\nnot ok 3 third # TODO\n    not ok 1 - inner\n    1..1\nnot ok 4 - outer\n',
    );
    expect(results).toMatchObject({ runner: 'tap', namesAll: true, isWhole: true });
    expect(results?.tests).toMatchObject([
      { name: 'first', status: 'passed' },
      { name: 'second', status: 'failed', message: 'it went wrong' },
      { name: 'third', status: 'skipped' },
      { name: 'outer > inner', status: 'failed' },
    ]);
  });

  it.each(['1..2\nnot ok 1 a\n', '1..1\nnot ok 1 a\nBail out! no database\n'])(
    'is not whole for %j',
    async (output) => {
      expect(await read(output)).toMatchObject({ counts: { failed: 1 }, isWhole: false });
    },
  );
});

describe('JUnit reports', () => {
  const SUREFIRE = `<?xml version="1.0"?>
<testsuite name="com.x.SumTest" tests="4" failures="1" errors="0">
  <testcase name="adds" classname="com.x.SumTest"><failure message="expected: &lt;2&gt;"><![CDATA[AssertionError: expected: <2>
	at com.x.SumTest.adds(SumTest.java:9)]]></failure><system-out><![CDATA[<testcase name="fake"/>]]></system-out></testcase>
  <testcase name="retried" classname="com.x.SumTest"><flakyFailure message="once"/></testcase>
  <testcase name="waits" classname="com.x.SumTest"><skipped/></testcase>
</testsuite>`;
  const MAVEN_FAILURE =
    '[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal surefire:test on project x: There are test failures.\n';
  const read = async (line: string, output: string, reports: Record<string, string>, results?: string) => {
    const project = new Checkout({ 'core/src/test/java/com/x/SumTest.java': '', ...reports });
    return readResults({ ...project.printed(line, output), startedAt: Date.now() - 60_000, results });
  };
  const report = { 'core/target/surefire-reports/TEST-com.x.SumTest.xml': SUREFIRE };

  it("finds Maven's", async () => {
    expect(await read('mvn -B test', MAVEN_FAILURE, report)).toMatchObject({
      runner: 'maven',
      isWhole: true,
      tests: [
        {
          name: 'com.x.SumTest > adds',
          file: 'core/src/test/java/com/x/SumTest.java',
          message: 'AssertionError: expected: <2>',
        },
        { name: 'com.x.SumTest > retried', status: 'passed' },
        { name: 'com.x.SumTest > waits', status: 'skipped' },
      ],
    });
  });

  it.each([
    ['mvn verify', MAVEN_FAILURE],
    ['mvn test', `[INFO] web ..... SKIPPED\n${MAVEN_FAILURE}`],
    ['mvn test', `${MAVEN_FAILURE}[ERROR] Failed to execute goal compiler:compile on project web\n`],
  ])('is not whole for %s after %j', async (line, output) => {
    expect(await read(line, output, report)).toMatchObject({ counts: { failed: 1 }, isWhole: false });
  });

  it("finds Gradle's, which are whole only with --continue", async () => {
    const output =
      "Execution failed for task ':core:test'.\n> There were failing tests.\nBUILD FAILED in 1s\n";
    const reports = { 'core/build/test-results/test/TEST-com.x.SumTest.xml': SUREFIRE };
    expect(await read('./gradlew test --continue', output, reports)).toMatchObject({
      runner: 'gradle',
      isWhole: true,
    });
    expect(await read('./gradlew test', output, reports)).toMatchObject({
      counts: { failed: 1 },
      isWhole: false,
    });
  });

  it("reads the user's, and is not whole when one of them is cut off", async () => {
    const xml = `\uFEFF<testsuites><testsuite name="X.dll"><testcase classname="X.Sums" name="Adds(a: &quot;1&quot;)">
      <failure message="Not equal">at X.Sums.Adds()</failure></testcase></testsuite></testsuites>`;
    expect(await read('dotnet test', '', { 'out/a.xml': xml }, 'out/*.xml')).toMatchObject({
      isWhole: true,
      tests: [{ name: 'X.Sums > Adds(a: "1")', message: 'Not equal' }],
    });
    const reports = { 'out/a.xml': xml, 'out/b.xml': xml.slice(0, 120) };
    expect(await read('dotnet test', '', reports, 'out/*.xml')).toMatchObject({
      isWhole: false,
      namesAll: false,
    });
  });

  it('never reads a report from before the run', async () => {
    const project = new Checkout({ 'r.xml': SUREFIRE });
    utimesSync(join(project.root, 'r.xml'), new Date(0), new Date(Date.now() - 1000));
    expect(await readResults({ ...project.printed('./tests', ''), results: 'r.xml' })).toBeUndefined();
  });
});

it("finds nothing in a compiler's or a linter's output", async () => {
  const output = 'ok 1 file checked\nerror: could not compile `x` (lib)\nFAIL\n';
  expect(await readResults(new Checkout().printed('cargo clippy', output))).toBeUndefined();
});

it("gives unique names and short messages for any jumble of runners' lines", async () => {
  const project = new Checkout();
  const lines = [
    ...[
      'TAP version 13',
      'not ok 1 - a',
      '    ok 1 - a {',
      '  ---',
      '  error: [',
      '  ...',
      '1..1',
      '}',
      '# tests 1',
    ],
    ...['▶ a', '  ✖ a (1ms)', 'ℹ duration_ms 1', '✖ failing tests:', 'test at a:1:1', '✖ a (1ms)'],
    ...['⎯ Failed Tests 1 ⎯', ' FAIL  a.js > a', ' Test Files  1 failed (1)', '      Tests  1 failed (1)'],
    ...[
      'FAIL a.js',
      '  ● a',
      'Test Suites: 1 total',
      'Tests: 1 failed',
      '  1 passing (1ms)',
      '  1 failing',
      '  1) a:',
    ],
    ...['= short test summary info =', 'FAILED a.py::a', '1 failed in 1s', '--- FAIL: A (0s)', 'FAIL\ta\t1s'],
    ...[
      'running 1 test',
      'failures:',
      '    a',
      'test result: FAILED. 0 passed; 1 failed',
      '',
      `  ${'x'.repeat(2000)}`,
    ],
  ];
  const output = fc.array(
    fc.oneof(
      { arbitrary: fc.constantFrom(...lines), weight: 9 },
      { arbitrary: fc.string({ unit: 'binary' }), weight: 1 },
    ),
    { maxLength: 200, size: 'max' },
  );
  await fc.assert(
    fc.asyncProperty(output, async (each) => {
      const tests = (await readResults(project.printed('./anything', each.join('\n'))))?.tests ?? [];
      expect(new Set(tests.map(({ name }) => name)).size).toBe(tests.length);
      for (const { message = '' } of tests) expect(message.length).toBeLessThanOrEqual(600);
    }),
    { numRuns: 200 },
  );
});
