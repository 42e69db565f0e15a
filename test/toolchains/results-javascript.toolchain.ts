import { describe, expect, it } from 'vitest';
import { Checkout, failuresOf, namesOf, OWN_MODULES } from '../checks/results/checkout.js';
import { testJavaScriptRunner } from '../checks/results/javascript-runner.js';
import { MODULES } from './tools.js';

describe('vitest', () => {
  const header = `import { beforeAll as before, describe, expect, it } from 'vitest';`;
  const checkout = (files: Record<string, string>): Checkout => new Checkout(files).withModules(OWN_MODULES);
  testJavaScriptRunner({
    name: 'vitest',
    command: 'vitest run',
    modules: OWN_MODULES,
    header,
    extension: 'mjs',
    namesFiles: true,
    bailOption: '--bail=1',
  });

  it('is not whole after an unhandled error', async () => {
    const results = await checkout({
      'a.test.mjs': `${header} it('fails', () => { throw 1; });
        it('leaks', async () => { Promise.reject(new Error('stray')); await new Promise((r) => setTimeout(r, 20)); });`,
    }).read('vitest run');
    expect(results).toMatchObject({ counts: { failed: 1 }, isWhole: false });
  });

  it.each([{ NO_COLOR: '1' }, { FORCE_COLOR: '1' }])(
    'names a test once for each project, with %j',
    async (env) => {
      const project = checkout({
        'vitest.config.mjs': `export default { test: { projects: [{ test: { name: 'one' } }, { test: { name: 'two' } }] } };`,
        'a.test.mjs': `${header} it('soft', () => { expect.soft(1).toBe(2); expect.soft(3).toBe(4); });`,
      });
      Object.assign(project.env, env);
      const results = await project.read('vitest run');

      expect(namesOf(results, 'failed')).toEqual(['one > a.test.mjs > soft', 'two > a.test.mjs > soft']);
      expect(results.isWhole).toBe(true);
      project.write({ 'a.test.mjs': `${header} it('soft', () => {});` });
      expect((await project.narrow('vitest run', failuresOf(results))).outcomes).toEqual([
        'passed',
        'passed',
      ]);
    },
  );

  it('takes the names from a JUnit report, and the rest from the console', async () => {
    const results = await checkout({
      'a.test.mjs': `${header} it('a <b> & c', () => { throw new Error('x < y'); }); it('ok', () => {});`,
    }).read('vitest run --reporter=default --reporter=junit --outputFile.junit=out/r.xml', 'out/*.xml');

    expect(results).toMatchObject({ runner: 'junit', namesAll: true, isWhole: true });
    expect(results.tests).toMatchObject([
      { name: 'a.test.mjs > a <b> & c', file: 'a.test.mjs', message: 'Error: x < y' },
      { name: 'a.test.mjs > ok', status: 'passed' },
    ]);
  });
});

describe('jest', () => {
  testJavaScriptRunner({
    name: 'jest',
    command: 'jest --cacheDirectory="$HOME/jest"',
    modules: MODULES,
    header: 'const before = beforeAll;',
    extension: 'cjs',
    namesFiles: true,
    bailOption: '--bail',
  });
  const line = 'jest -i --cacheDirectory="$HOME/jest"';
  const failing = `it('fails', () => { throw new Error('no'); });`;

  it('names a failure once, although a long run repeats it', async () => {
    const passing = Array.from({ length: 21 }, (_, at) => [`${at}.test.js`, `it('ok', () => {});`]);
    const results = await new Checkout({
      'package.json': '{ "jest": { "displayName": "my app" } }',
      'src/a.test.js': failing,
      ...Object.fromEntries(passing),
    })
      .withModules(MODULES)
      .read(line);

    expect(results).toMatchObject({ counts: { passed: 21, failed: 1 }, isWhole: true });
    expect(namesOf(results, 'failed')).toEqual(['my app > src/a.test.js > fails']);
  });

  it.each([
    { bail: 1 },
    { collectCoverage: true, collectCoverageFrom: ['b.js'], coverageThreshold: { global: { lines: 90 } } },
  ])('is not whole with %j', async (jest) => {
    const files = { 'package.json': JSON.stringify({ jest }), 'my tests/a.test.js': failing, 'b.js': 'f();' };
    const results = await new Checkout(files).withModules(MODULES).read(line);
    expect(results).toMatchObject({ tests: [{ name: 'my tests/a.test.js > fails' }], isWhole: false });
  });
});

describe('mocha', () => {
  testJavaScriptRunner({
    name: 'mocha',
    command: 'mocha',
    modules: MODULES,
    header: '',
    extension: 'cjs',
    namesFiles: false,
    bailOption: '--bail',
  });
  const files = {
    'test/a.js': `describe('s', () => { it('ok', () => {}); it('bad', () => { throw new Error('no'); }); });`,
  };

  it.each([
    ['mocha -R dot', undefined, 's > bad'],
    ['mocha -R tap', undefined, 's bad'],
    ['mocha -R xunit -O output=r.xml', 'r.xml', 's > bad'],
  ])('reads %s', async (line, report, name) => {
    const results = await new Checkout(files).withModules(MODULES).read(line, report);
    expect(results.counts).toEqual({ passed: 1, failed: 1, skipped: 0 });
    expect(namesOf(results, 'failed')).toEqual([name]);
  });
});

describe('Turborepo', () => {
  it('tells apart the lines of packages that run side by side', async () => {
    const packages = ['a', 'b'].flatMap((name) => [
      [`packages/${name}/package.json`, JSON.stringify({ name: `@x/${name}`, scripts: { test: 'mocha' } })],
      [`packages/${name}/test/t.js`, `it('ok', () => {}); it('bad', () => { throw new Error('no'); });`],
    ]);
    const project = new Checkout({
      'package.json': JSON.stringify({
        name: 'root',
        packageManager: 'npm@10.0.0',
        workspaces: ['packages/*'],
      }),
      'turbo.json': '{ "tasks": { "test": {} } }',
      ...Object.fromEntries(packages),
    }).withModules(MODULES);
    Object.assign(project.env, {
      DO_NOT_TRACK: '1',
      TURBO_TELEMETRY_DISABLED: '1',
      TURBO_NO_UPDATE_NOTIFIER: '1',
    });
    const results = await project.read('turbo run test --continue');

    expect(namesOf(results, 'passed')).toEqual(['packages/a > ok', 'packages/b > ok']);
    expect(
      failuresOf(results)
        .map(({ file }) => file)
        .sort(),
    ).toEqual(['packages/a/test/t.js', 'packages/b/test/t.js']);
    expect(results.isWhole).toBe(false);
  });
});
