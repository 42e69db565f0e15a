import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runNetworkCommand, runNetworkGit, withoutCredentials } from '../../src/git/network.js';
import { createProject, waitFor } from '../support/project.js';

test.each([
  ['https://token@example.com/a.git', 'https://example.com/a.git'],
  ['https://name:p@ss@example.com/a.git?key=1', 'https://example.com/a.git'],
  ['ssh://git@example.com:2222/a.git', 'ssh://git@example.com:2222/a.git'],
  ['ssh://name:secret@example.com/a.git', 'ssh://example.com/a.git'],
  ['ssh://name@work:secret@example.com/a.git', 'ssh://example.com/a.git'],
  ['git@example.com:a.git', 'git@example.com:a.git'],
])('%s is shown as %s', (url, shown) => {
  expect(withoutCredentials(url)).toBe(shown);
});

test('a fetch outlasts a worktree that is being made', async () => {
  const [project, other] = [createProject(), createProject({ files: { 'news.txt': 'news\n' } })];
  // As `git worktree add` has it for a moment.
  const record = join(project.root, '.git/worktrees/half');
  mkdirSync(record, { recursive: true });
  const files = { HEAD: '0'.repeat(40), commondir: '../..', gitdir: join(project.scratch, 'half/.git') };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(record, name), `${text}\n`);
  const args = ['fetch', other.root, 'main:news'];
  const call = { cwd: project.root, env: project.env, timeoutMs: 60_000 };
  await expect(runNetworkCommand('git', args, call)).rejects.toThrow('worktrees/half/HEAD');

  const env = { ...project.env, GIT_TRACE: join(project.marks, 'trace') };
  const fetching = runNetworkGit(args, { ...call, env });
  await waitFor('a second try', () => project.readMark('trace')?.split('built-in: git fetch').length > 2);
  rmSync(record, { recursive: true });
  await fetching;
  expect(project.git('show', 'news:news.txt')).toBe('news');
});
