import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { followLine, indexStamp } from '../../src/git/follow.js';
import { mendCheckout } from '../../src/git/half-checkout.js';
import { putOnRef } from '../../src/git/refs.js';
import { openRepository } from '../../src/git/repository.js';
import { createProject } from '../support/project.js';

const LONG = 'line\n'.repeat(400);

/** A checkout at `to`, whose parent is `from`. */
async function twoCommits() {
  const project = createProject({
    files: { cut: 'old\n', zeroed: 'old\n', mine: 'old\n', short: 'one\ntwo\n', gone: 'old\n' },
  });
  const from = project.git('rev-parse', 'HEAD');
  project.write({
    cut: LONG,
    zeroed: LONG,
    mine: 'new\n',
    short: 'one\ntwo\nthree\n',
    'folder/new': 'new\n',
  });
  rmSync(join(project.root, 'gone'));
  symlinkSync('cut', join(project.root, 'link'));
  project.git('add', '--all');
  project.git('commit', '--message', 'Next');
  const to = project.git('rev-parse', 'HEAD');
  return { project, from, to, repository: await openRepository(project.root, project.env) };
}

test.each([
  ['the files', ['reset', '--quiet', 'HEAD~']],
  ['the index', ['reset', '--soft', 'HEAD~']],
  ['the branch', ['status']],
])("cut after %s, a checkout is made to match its branch, but for the user's edits", async (_, undo) => {
  const { project, from, to, repository } = await twoCommits();
  project.git(...undo);
  project.write({
    cut: LONG.slice(0, 1024),
    zeroed: LONG.slice(0, 7).padEnd(LONG.length, '\0'),
    'folder/new': '',
    mine: 'edited\n',
    short: 'one\n',
  });

  await mendCheckout(repository.git, from, to, project.git('rev-parse', 'HEAD'));

  expect(project.git('status', '--porcelain').replace(/^../gm, '')).toBe(' mine\n short');
  expect([project.read('mine'), project.read('short')]).toEqual(['edited\n', 'one\n']);
});

test('files that are still as before, though the branch has moved, are brought up to it', async () => {
  const { project, from, to, repository } = await twoCommits();
  project.write({ short: 'one\ntwo\n', mine: 'old\n', gone: 'old\n' });

  expect(await mendCheckout(repository.git, from, to, to)).toEqual(['gone', 'mine', 'short']);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('files that already hold what is coming are not in the way, and a merge in progress is', async () => {
  const { project, from, to, repository } = await twoCommits();
  project.git('reset', '--quiet', from);
  const request = { branch: 'main', from, to, checkout: project.root, editors: new Map(), isHeld: false };

  project.write({ '.git/CHERRY_PICK_HEAD': from });
  expect((await followLine(repository, request))?.reason).toContain('a git cherry-pick is in progress');
  rmSync(join(project.root, '.git/CHERRY_PICK_HEAD'));

  expect(await followLine(repository, request)).toBeUndefined();
  expect([project.git('rev-parse', 'HEAD'), project.git('status', '--porcelain')]).toEqual([to, '']);
});

test("a fast-forward locks the index throughout, and declines if the user's git has written it since the last look", async () => {
  const { project, from, to, repository } = await twoCommits();
  project.git('reset', '--quiet', '--hard', from);
  project.write({ late: 'mine\n' });
  const request = { branch: 'main', from, to, checkout: project.root, editors: new Map(), isHeld: false };
  const stamp = indexStamp(project.root);
  project.git('add', 'late');
  expect(await followLine(repository, { ...request, indexStamp: stamp })).toMatchObject({
    isWorthRetrying: true,
  });
  expect([project.git('rev-parse', 'HEAD'), project.has('.git/index.lock')]).toEqual([from, false]);

  const script = `#!/bin/sh
[ "$1" != merge ] || env -u GIT_INDEX_FILE /usr/bin/git add late 2> "$MARKS/said"
exec /usr/bin/git "$@"`;
  writeFileSync(join(project.bin, 'git'), script, { mode: 0o755 });
  expect(await followLine(repository, request)).toBeUndefined();
  expect([project.readMark('said'), project.git('status', '--porcelain')]).toEqual([
    expect.stringContaining('index.lock'),
    'A  late',
  ]);
});

test('what a ref held is saved aside when other work is put on it', async () => {
  const { project, from, to, repository } = await twoCommits();
  const sameFiles = project.git('commit-tree', '-m', 'Again', `${to}^{tree}`);

  for (const commit of [from, to, sameFiles])
    await putOnRef(repository.git, 'refs/supervise/attempts/r/1', commit);

  expect(project.git('for-each-ref', '--format=%(objectname)', 'refs/supervise')).toBe(
    `${sameFiles}\n${from}`,
  );
});
