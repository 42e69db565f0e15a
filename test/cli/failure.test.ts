import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { UserError } from '../../src/base/user-error.js';
import { fatalErrorOf } from '../../src/cli/background/protocol.js';
import { explainFailure } from '../../src/cli/failure.js';
import { GitError } from '../../src/git/git.js';

const systemError = (code: string) =>
  Object.assign(new Error(`${code}: it failed`), { code, syscall: 'open' });

test.each([
  [systemError('EACCES'), 'Give this user access', false],
  [systemError('ENOSPC'), 'Free some space', false],
  [systemError('EMFILE'), 'ulimit', true],
  [new Error('Command failed', { cause: systemError('EIO') }), 'Mend that', true],
  [
    new GitError('run commit-tree', 'error: insufficient permission for adding an object'),
    'Give this',
    false,
  ],
  [new GitError('run log', 'fatal: bad object HEAD'), 'Mend that', true],
])('%s gets a remedy and no stack', (error, remedy, mayPass) => {
  expect(fatalErrorOf(error)).toEqual({
    problem: expect.not.stringContaining('    at '),
    remedy: expect.stringContaining(remedy),
    isOurFault: false,
    mayPass,
  });
});

test("any failure of a system call is the user's to mend, and a bug keeps its stack", () => {
  expect(() => {
    try {
      readFileSync(import.meta.dirname);
    } catch (error) {
      throw explainFailure(error);
    }
  }).toThrow(UserError);
  expect(fatalErrorOf(new TypeError('oops'))).toMatchObject({
    problem: expect.stringContaining('    at '),
    isOurFault: true,
  });
});
