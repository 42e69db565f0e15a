import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createProject, SUPERVISE } from '../../support/project.js';

const CASES = [
  [
    'a deleted folder',
    'mkdir gone; cd gone; rmdir ../gone; "$@" status',
    'the current folder no longer exists',
  ],
  [
    'a file in place of a folder',
    'touch file; echo "worktrees: file/x" >> supervise.yaml; "$@" --detach',
    'ENOTDIR',
  ],
  ['a damaged repository', 'echo junk > .git/packed-refs; "$@"', 'unexpected line in'],
  ...(existsSync('/dev/full')
    ? [['output to a full disk', '"$@" plan show > /dev/full', 'the disk is full']]
    : []),
];

test.each(CASES)('%s gives its cause and exit code 2, with no stack', async (_, script, cause) => {
  const { root: cwd, env } = createProject();
  const args = ['-c', script, 'sh', process.execPath, SUPERVISE];
  const { exitCode, stderr } = await execa('sh', args, { cwd, env, extendEnv: false, reject: false });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).not.toMatch(/^ +at /m);
});
