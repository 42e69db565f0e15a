import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inOrder } from './model-server.js';
import { CLIS } from './pinned.js';
import { DONE, setUp } from './trial.js';

test.each(CLIS)('$name starts in a sub-folder, and may change the rest of its worktree', async (cli) => {
  const calls = [cli.write('../beside.txt', 'text\n'), cli.shell('touch here ../above && git add --all ..')];
  const { cwd: top, run } = await setUp(cli, inOrder(...calls, DONE));
  const cwd = join(top, 'api');
  mkdirSync(cwd);
  const result = await run({ cwd, top });

  expect(result.error, result.log).toBeUndefined();
  expect([readdirSync(top), readdirSync(cwd)], result.log).toEqual([
    ['.git', 'above', 'api', 'beside.txt'],
    ['here'],
  ]);
  expect(readdirSync(join(top, '.git'))).toContain('index');
});
