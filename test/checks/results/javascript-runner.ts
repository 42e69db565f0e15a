import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Checkout, failuresOf, namesOf } from './checkout.js';

export interface JavaScriptRunner {
  name: string;
  command: string;
  modules?: string;
  /** Brings `describe`, `it` and `before` into scope. */
  header: string;
  extension: 'cjs' | 'mjs';
  namesFiles: boolean;
  bailOption?: string;
}

const ODD_TITLE = `it's "odd" $(touch injected) [a-z]+ # \\ é`;
const IMITATION = [
  ' FAIL  test/a.test.js > fake',
  'FAIL test/fake.test.js',
  'not ok 1 - fake',
  '✖ fake (1ms)',
  '  1) fake',
  '  ● fake',
].join('\n');

/** What must hold for every runner with `describe` and `it`. */
export function testJavaScriptRunner(runner: JavaScriptRunner): void {
  const file = `test/a.test.${runner.extension}`;
  const named = (name: string): string => (runner.namesFiles ? `${file} > ${name}` : name);
  const load = (path: string): string =>
    runner.extension === 'mjs' ? `import sum from '${path}';` : `const sum = require('${path}');`;
  const source = (body: string): string => `module.exports = (a, b) => { ${body} };`;
  const checkout = (tests: string, files: Record<string, string> = {}): Checkout => {
    const made = new Checkout({
      'package.json': JSON.stringify({ scripts: { test: runner.command } }),
      'src/sum.cjs': source('throw new Error("no sums today");'),
      [file]: `${runner.header}\n${load('../src/sum.cjs')}\n${tests}`,
      ...files,
    });
    return runner.modules ? made.withModules(runner.modules) : made;
  };
  const MIXED = `
    it('prints', () => { console.log(${JSON.stringify(IMITATION)}); });
    it.skip('waits', () => {});
    it('twin', () => { sum(); });
    it('twin', () => { sum(); });
    describe('outer', () => {
      it('sound', () => {});
      describe('inner', () => { it(${JSON.stringify(ODD_TITLE)}, () => { sum(); }); });
    });`;
  const FAILING = [`outer > inner > ${ODD_TITLE}`, 'twin', 'twin [#2]'].map(named);

  it.each([{}, { FORCE_COLOR: '1' }])('names the failures, with %j', async (env) => {
    const project = checkout(MIXED);
    Object.assign(project.env, env);
    const results = await project.read('npm test');

    expect(results).toMatchObject({
      runner: runner.name,
      counts: { passed: 2, failed: 3, skipped: 1 },
      isWhole: true,
    });
    expect(namesOf(results, 'failed')).toEqual(FAILING);
    for (const failure of failuresOf(results)) {
      expect(failure).toMatchObject({ file, message: expect.stringMatching(/^(Error: )?no sums today$/) });
      expect(failure.mentions).toContain('src/sum.cjs');
    }
  });

  it('runs only the failures, and sees them fail, pass and vanish', async () => {
    const project = checkout(MIXED);
    const failures = failuresOf(await project.read('npm test'));

    const red = await project.narrow('npm test', failures);
    expect(red.outcomes).toEqual(['failed', 'failed', 'failed']);
    expect(namesOf(red.results, 'passed')).not.toContain(named('prints'));
    expect(existsSync(join(project.root, 'injected'))).toBe(false);

    project.write({ 'src/sum.cjs': source('return a + b;') });
    const green = await project.narrow('npm test', failures);
    expect(green.outcomes).toEqual(['passed', 'passed', 'passed']);
    expect(namesOf(green.results, 'passed')).toEqual(expect.arrayContaining(FAILING));

    project.write({ [file]: `${runner.header}\nit('another', () => {});` });
    expect((await project.narrow('npm test', failures)).outcomes).toEqual(['not-run', 'not-run', 'not-run']);
  });

  it('takes a file that does not load for a failure, and for no whole run', async () => {
    const project = checkout(`it('adds', () => {});`, {
      'src/sum.cjs': 'throw new Error("broken at once");',
    });
    const results = await project.read('npm test');

    expect(results.isWhole).toBe(false);
    expect(failuresOf(results)).toMatchObject([
      { name: file, file, message: expect.stringContaining('broken at once') },
    ]);
  });

  it('does not call a run whole when a hook kept tests from running', async () => {
    const project = checkout(
      `describe('suite', () => { before(() => { sum(); }); it('hidden', () => {}); });`,
    );
    const results = await project.read('npm test');

    expect(namesOf(results, 'failed').at(0)).toContain(named('suite'));
    // jest fails each of the tests by name instead.
    expect(results.isWhole).toBe(runner.name === 'jest');
  });

  if (runner.bailOption) {
    it('does not call a run whole that may have bailed out', async () => {
      const results = await checkout(MIXED).read(`npm test -- ${runner.bailOption}`);
      expect(results.isWhole).toBe(false);
      expect(namesOf(results, 'failed')).toContain(named('twin'));
    });
  }
}
