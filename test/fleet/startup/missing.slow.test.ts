import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';

test('a baseline that lacks a sibling says so, and the command that it gives mends it', async () => {
  const project = createProject({
    settings: { gates: ['node src/check.js'] },
    files: { 'src/check.js': "require('../../shared-lib');\n" },
  });
  project.write({ '../shared-lib/index.js': '' });
  const { exitCode, all } = await project.supervise();
  expect(exitCode).toBe(2);
  expect(all).toContain('It needs ../shared-lib');
  expect(all).not.toContain('--fix-baseline');

  execaSync('sh', ['-c', /ln -s .*/.exec(all)[0]]);
  expect(await project.supervise()).toMatchObject({ exitCode: 0 });
});

test.each([
  ['a file', 'sh check.sh', 'It names config/local.json, which is in your checkout but in no commit'],
  [
    'a server',
    `node -e 'require("node:net").connect(process.env.SUPERVISE_PORT, "127.0.0.1")'`,
    'a server that is not running',
  ],
])('a baseline that lacks %s says so, as doctor does', async (_, gate, advice) => {
  const project = createProject({
    settings: { gates: [gate], ports: 27_000 },
    files: { 'check.sh': 'cat "$PWD/config/local.json"', 'config/default.json': '{}' },
  });
  project.write({ 'config/local.json': '{}' });
  for (const { exitCode, all } of [await project.supervise(), await project.supervise('doctor')]) {
    expect(exitCode).toBe(2);
    expect(all.replace(/\s+/g, ' ')).toContain(advice);
    expect(all).not.toContain('--fix-baseline');
  }
});
