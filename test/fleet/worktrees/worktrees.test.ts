import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { awaitMark, createProject, leaveMark, planOf, WRITE_OWN_FILE } from '../../support/project.js';

test('a worktree is set up once, and again when a manifest changes; it gets copies', async () => {
  const project = createProject({
    plan: planOf('a', { id: 'b', after: 'a' }, { id: 'c', after: 'b' }),
    files: { '.gitignore': '.env\n*.local\nsetups\n', '.worktreeinclude': '*.local\n' },
    agent: `cat .env config/db.local setups > "$SUPERVISE_ITEM.txt"; echo spoilt > .env
      rm config/db.local; mkdir config/db.local
      [ "$SUPERVISE_ITEM" != b ] || echo {} > package.json`,
    settings: {
      setup: 'printf + >> "$MARKS/setups-$SUPERVISE_PORT"; cp "$MARKS/setups-$SUPERVISE_PORT" setups',
      copy: ['.env'],
      gates: ['test -e .env && test -e setups'],
    },
  });
  project.write({ '.env': 'env ', 'config/db.local': 'db ' });

  const { exitCode, all } = await project.supervise('--workers', '1');

  expect(exitCode, all).toBe(0);
  expect(['a', 'b', 'c'].map((id) => project.read(`${id}.txt`))).toEqual([
    'env db +',
    'env db +',
    'env db ++',
  ]);
  expect(project.read('.env')).toBe('env ');
  expect(project.git('ls-files')).not.toMatch(/\.env|db\.local|setups/);
});

test('a set-up that fails is reported as such, before any agent starts', async () => {
  const project = createProject({ agent: leaveMark('agent'), settings: { setup: 'cat no-such-file' } });

  const { exitCode, stderr } = await project.supervise();

  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/Cannot start: set-up .*No such file.*Next: Mend `setup`/s);
  expect(project.readMark('agent')).toBeUndefined();
});

test('workers inside the repository get submodules and ports of their own', async () => {
  const library = createProject({ files: { 'lib.txt': 'library\n' } });
  const project = createProject({
    plan: planOf('a', 'b'),
    agent: `${leaveMark('$SUPERVISE_ITEM')}; ${awaitMark('a')}; ${awaitMark('b')}
      { cat vendor/lib.txt; echo "$SUPERVISE_PORT"; } > "$SUPERVISE_ITEM.txt"`,
    settings: { gates: ['test -e vendor/lib.txt'], worktrees: 'worktrees', ports: 30000 },
  });
  project.git('config', '--global', 'protocol.file.allow', 'always');
  project.git('submodule', 'add', library.root, 'vendor');
  project.git('commit', '--message', 'Add a submodule');

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['library\n30000\n', 'library\n30010\n']);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('landed commits are signed where git is set to, and no hook runs', async () => {
  const project = createProject({ plan: planOf('a', 'b'), agent: WRITE_OWN_FILE });
  const key = join(project.root, '.git/key');
  execaSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  project.write({ '.git/signers': `test@example.com ${project.read('.git/key.pub')}` });
  project.git('config', 'gpg.format', 'ssh');
  project.git('config', 'gpg.ssh.allowedSignersFile', join(project.root, '.git/signers'));
  project.git('config', 'user.signingKey', key);
  project.git('config', 'commit.gpgSign', 'true');
  for (const hook of ['pre-commit', 'commit-msg', 'post-checkout', 'post-merge', 'reference-transaction']) {
    project.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\n${leaveMark('hook')}\nexit 1\n` });
    chmodSync(join(project.root, '.git/hooks', hook), 0o755);
  }

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.git('log', '--format=%G?')).toBe('G\nG\nN');
  expect(project.readMark('hook')).toBeUndefined();
});
