import { describe, expect, it } from 'vitest';
import { Checkout, failuresOf, namesOf } from './checkout.js';
import { testJavaScriptRunner } from './javascript-runner.js';

const header = `import { before, describe, it, test } from 'node:test';`;

describe.each(['tap', 'spec'])('node:test with the %s reporter', (reporter) => {
  const command = `node --test --test-reporter=${reporter}`;
  testJavaScriptRunner({ name: 'node:test', command, header, extension: 'mjs', namesFiles: false });

  it('names every test, and only the leaves', async () => {
    const results = await new Checkout({
      'a.test.mjs': `${header}
        test('parent', async (t) => { await t.test('good', () => {}); await t.test('bad', () => { throw 1; }); });
        test('later', { todo: true }, () => { throw 1; });`,
    }).read(command);

    expect(results).toMatchObject({ namesAll: true, isWhole: true });
    expect(results.tests.map(({ name, status }) => [name, status])).toEqual([
      ['parent > good', 'passed'],
      ['parent > bad', 'failed'],
      ['later', 'skipped'],
    ]);
  });

  it('narrows to a subtest, although another of the files is missing', async () => {
    const failing = (title: string): string =>
      `${header} test('${title}', (t) => t.test('sub', () => { throw 1; }));`;
    const tests = failuresOf(
      await new Checkout({ 'a.test.mjs': failing('a'), 'b.test.mjs': failing('b') }).read(command),
    );

    const { outcomes } = await new Checkout({ 'a.test.mjs': failing('a') }).narrow(command, tests);
    expect(outcomes).toEqual(['failed', 'not-run']);
  });

  it('sees a file load again', async () => {
    const project = new Checkout({ 'a.test.mjs': 'syntax error' });
    const tests = failuresOf(await project.read(command));
    expect((await project.narrow(command, tests)).outcomes).toEqual(['failed']);

    project.write({ 'a.test.mjs': `${header} test('works', () => {});` });
    expect((await project.narrow(command, tests)).outcomes).toEqual(['passed']);
  });

  it('is not whole after an error that no test owns', async () => {
    const results = await new Checkout({
      'a.test.mjs': `${header} test('leaks', () => { setTimeout(() => { throw new Error('late'); }, 20); });`,
    }).read(command);

    expect(results.isWhole).toBe(false);
    expect(namesOf(results, 'failed')).toEqual(['a.test.mjs']);
  });
});
