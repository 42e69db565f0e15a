import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { authorsOf } from '../../src/git/authors.js';
import { Git } from '../../src/git/git.js';
import { readLine } from '../../src/git/green-line.js';
import { readLog } from '../../src/git/parsed-reads.js';
import { ITEM_TRAILER, PLAN_CHANGE_TRAILER, RESET_TRAILER } from '../../src/git/refs.js';
import { openRepository } from '../../src/git/repository.js';

async function scratchRepository(extraEnv: Record<string, string> = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'supervise-reads-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = { PATH: '/usr/bin:/bin', HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' };
  const git = Git.at(cwd, env).withConfig({ 'user.name': 'Test', 'user.email': 'test@example.com' });
  await git.run(['init', '--quiet']);
  async function commit(message: string, path = 'file') {
    writeFileSync(join(cwd, path), message);
    await git.run(['add', '--all']);
    await git.run(['commit', '--quiet', '--message', message]);
    return git.run(['rev-parse', 'HEAD']);
  }
  const base = await commit('Start');
  return { repository: await openRepository(cwd, { ...env, ...extraEnv }), commit, base };
}

test('readLine gives what each trailer says, oldest first', async () => {
  const { repository, commit, base } = await scratchRepository();
  const landed = await commit(`Add a\n\n${ITEM_TRAILER}: a`);
  const planned = await commit(`Extend the plan\n\n${PLAN_CHANGE_TRAILER}: entry-1`);
  const reset = await commit(`Reset\n\nUn ò due\n\nThis reverts commit ${landed}.\n\n${RESET_TRAILER}: r`);

  expect(await readLine(repository, base, reset)).toEqual([
    { commit: landed, item: 'a' },
    { commit: planned, planChange: 'entry-1' },
    { commit: reset, reset: { item: 'r', commits: [landed] } },
  ]);
  expect(await readLine(repository, reset, reset)).toEqual([]);
  await expect(readLine(repository, base, 'missing')).rejects.toThrow('missing');
});

test("a read gets the user's git variables and settings, and runs no program that they name", async () => {
  const program = 'touch ran';
  const warn = vi.spyOn(process, 'emitWarning');
  onTestFinished(() => warn.mockRestore());
  const { repository, base } = await scratchRepository({
    ...Object.fromEntries(
      ['EDITOR', 'PAGER', 'GIT_EDITOR', 'GIT_PAGER', 'GIT_SSH_COMMAND', 'GIT_ASKPASS', 'SSH_ASKPASS'].map(
        (name) => [name, program],
      ),
    ),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_PARAMETERS: "'log.date'='format:fixed'",
    GIT_CONFIG_COUNT: '3',
    GIT_CONFIG_KEY_0: 'core.abbrev',
    GIT_CONFIG_VALUE_0: '17',
    GIT_CONFIG_KEY_1: 'credential.https://Example.com.helper',
    GIT_CONFIG_VALUE_1: `!${program}`,
    GIT_CONFIG_KEY_2: 'safe.directory',
    GIT_CONFIG_VALUE_2: '*',
  });

  expect(await readLog(repository.git, { short: '%h', date: '%ad' }, [base])).toEqual([
    { short: base.slice(0, 17), date: 'fixed' },
  ]);
  expect(readdirSync(repository.root)).not.toContain('ran');
  expect(warn).not.toHaveBeenCalled();
});

test.each(['*', '--output=x', '-c', '--upload-pack=x', 'a b'])(
  'authorsOf takes %j as a path',
  async (path) => {
    const { repository, commit, base } = await scratchRepository();
    const wanted = await commit(`Sì ò no\n\n${ITEM_TRAILER}: a`, path);
    const tip = await commit('Change another file');

    expect(await authorsOf(repository.git, tip, base, [path])).toEqual([
      { commit: wanted, item: 'a', subject: 'Sì ò no' },
    ]);
  },
);
