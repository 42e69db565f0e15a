import { mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stateFolder } from '../../../src/engine/storage/state-folder.js';

/** Not even root can make a folder inside a file. */
function homeless() {
  const TMPDIR = mkdtempSync(join(tmpdir(), 'supervise-test-'));
  onTestFinished(() => rmSync(TMPDIR, { recursive: true }));
  writeFileSync(join(TMPDIR, 'home'), '');
  return {
    env: { TMPDIR, HOME: join(TMPDIR, 'home') },
    spare: join(TMPDIR, `supervise-state-${process.getuid()}`),
  };
}

test('is under XDG_STATE_HOME, or else the home folder, or else private and temporary', () => {
  const { env, spare } = homeless();
  expect(stateFolder({ ...env, XDG_STATE_HOME: '/state' })).toBe('/state/supervise');
  expect(stateFolder({ ...env, HOME: env.TMPDIR })).toBe(join(env.TMPDIR, '.local/state/supervise'));
  expect(stateFolder(env)).toBe(spare);
  expect(statSync(spare).mode & 0o777).toBe(0o700);
});

test('refuses a link in place of the temporary folder', () => {
  const { env, spare } = homeless();
  symlinkSync(env.TMPDIR, spare);
  expect(() => stateFolder(env)).toThrow('is not a folder of yours');
});
