import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { narrowRun } from '../../../src/checks/results/narrow.js';
import { Checkout, failuresOf } from './checkout.js';

const TITLE = `it's "$(touch injected)"`;
const TEST = `import { test } from 'node:test'; import { existsSync } from 'node:fs';
  test(${JSON.stringify(TITLE)}, () => { throw new Error(process.env.MODE + ' ' + existsSync('built')); });`;

describe('a narrow run', () => {
  it('keeps the build, the folder and the variables, and leaves out other checks', async () => {
    const line = 'cd web && MODE="a b" npm test';
    const files = (lint: string): Record<string, string> => ({
      'web/package.json': JSON.stringify({
        scripts: {
          lint,
          pretest: 'npm run lint && touch built',
          test: 'node --test',
          posttest: 'touch after',
        },
      }),
      'web/test/a.test.mjs': TEST,
    });
    const gate = new Checkout(files('true'));
    const tests = failuresOf(await gate.read(line));

    const fresh = new Checkout(files('eslint --no-such-option'));
    const { results, outcomes } = await fresh.narrow(line, tests);
    expect(outcomes).toEqual(['failed']);
    expect(results?.tests).toMatchObject([
      { file: 'web/test/a.test.mjs', message: expect.stringContaining('a b true') },
    ]);
    expect(existsSync(join(fresh.root, 'web/after'))).toBe(false);
  });

  it.each([
    'node scripts/run-tests.mjs',
    'for each in 1 2; do node --test; done',
    'uv run npm test',
    'npm run configured',
  ])('is not worked out for %s', async (line) => {
    const scripts = { test: 'node --test', configured: 'node --test $npm_package_config_files' };
    const project = new Checkout({ 'a.test.mjs': TEST, 'package.json': JSON.stringify({ scripts }) });
    const tests = failuresOf(await project.read('node --test'));
    expect(await narrowRun({ cwd: project.root, line, tests })).toBeUndefined();
  });
});

describe("the user's template", () => {
  it.each([
    'node --test {files}',
    'node --test --test-name-pattern={pattern} {files}',
    'node --test --test-name-pattern="{pattern}"',
    'echo {names}; node --test',
  ])('wins, and quotes what it is given: %s', async (only) => {
    const project = new Checkout({ "it's $(touch injected).test.mjs": TEST });
    const tests = failuresOf(await project.read('node --test'));

    expect((await project.narrow('false', tests, only)).outcomes).toEqual(['failed']);
    expect(existsSync(join(project.root, 'injected'))).toBe(false);
  });

  it.each([
    ['sh -c "node --test {files}"', 'a.js'],
    ['node --test {files}', undefined],
  ])('is not used as %s for the file %s', async (only, file) => {
    const tests = [{ name: 'a', file, status: 'failed' as const }];
    expect(await narrowRun({ cwd: '.', line: 'false', only, tests })).toBeUndefined();
  });
});
