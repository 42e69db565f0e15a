import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GitHub } from '../../support/github.js';
import {
  awaitMark,
  createProject,
  type ProjectOptions,
  planOf,
  WRITE_OWN_FILE,
  waitFor,
} from '../../support/project.js';
import { Remote } from '../../support/remote.js';

const B_WAITS = {
  plan: planOf('a', { id: 'b', after: 'a' }),
  agent: `if [ "$SUPERVISE_ITEM" = b ]; then ${awaitMark('go')}; fi; ${WRITE_OWN_FILE}`,
};

async function setUp({ settings, ...options }: ProjectOptions = {}) {
  const project = createProject({ ...options, settings: { limits: { backoff: '20ms' }, ...settings } });
  const remote = new Remote(project);
  return { project, remote, github: await GitHub.serve(project, remote) };
}

test("one pull request outlasts kill -9, keeps people's words and ends with the final report", async () => {
  const { project, remote, github } = await setUp(B_WAITS);
  const start = remote.tip();
  const run = project.supervise('--pr');
  const pull = await waitFor('the pull request', () => github.pulls[0]);
  expect(pull).toMatchObject({ baseRefName: 'main', title: 'Do a, and 1 more item' });
  expect(pull.body).toContain('**Running:**');
  run.kill('SIGKILL');
  await run;
  pull.body = `Please look at b first.\r\n\r\n${pull.body.replaceAll('\n', '\r\n')}`;
  project.mark('go');

  const { exitCode, stdout } = await project.supervise();
  expect(exitCode).toBe(0);
  expect(stdout).toContain(`Pull request: ${pull.url}`);
  expect(github.pulls).toHaveLength(1);
  expect(pull.body).toMatch(/^Please look at b first[\s\S]*\*\*Achieved:\*\*[\s\S]*\| 2 of 2 \|/);
  expect(pull.body).not.toContain('**Running:**');
  expect(remote.git('show', `${pull.headRefName}:plans/plan.md`)).not.toContain('[ ]');
  expect([remote.tip(), project.git('rev-parse', 'HEAD')]).toEqual([start, start]);
  expect(project.git('status', '--short', '--branch')).toBe('## main...origin/main');
  expect((await project.status()).push.pullRequest).toEqual({ url: pull.url, state: 'open' });
});

test("a second run adds the base's new items to the open pull request, and one after the merge opens another", async () => {
  const { project, remote, github } = await setUp({
    plan: '- [ ] One\n',
    settings: { pr: true, target: 'main' },
  });
  expect((await project.supervise()).exitCode).toBe(0);
  expect((await project.supervise()).exitCode).toBe(0);
  project.write({ 'plans/plan.md': '- [ ] One\n- [ ] Two\n' });
  expect(await project.supervise()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('uncommitted changes'),
  });
  project.git('commit', '--quiet', '--all', '--message', 'Plan more');
  project.git('push', '--quiet');
  expect((await project.supervise()).exitCode).toBe(0);
  const [first] = github.pulls;
  expect(github.pulls).toHaveLength(1);
  expect(project.landed(first.headRefName)).toEqual(['one', 'two']);
  expect(first.body.match(/\*\*Achieved:\*\*/g)).toHaveLength(2);

  github.merge(first);
  expect(await project.supervise()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('git pull'),
  });
  project.git('pull', '--quiet');
  expect((await project.supervise()).stdout).toContain('Nothing to do');
  project.commit({ 'plans/plan.md': `${project.read('plans/plan.md')}- [ ] Three\n` });
  expect((await project.supervise()).exitCode).toBe(0);
  expect(github.pulls.map(({ title }) => title)).toEqual(['One', 'Three']);
  expect(remote.tip(first.headRefName)).toBe('');
});

test('a pull request that is closed during the run is neither reopened nor replaced', async () => {
  const { project, github } = await setUp(B_WAITS);
  const run = project.supervise('--pr');
  await project.waitForEvent('pr-update-ended');
  const [pull] = github.pulls;
  pull.state = 'CLOSED';
  project.mark('go');
  expect(await run).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining(`Next: gh pr reopen ${pull.url}`),
  });
  expect(project.landed(pull.headRefName)).toEqual(['a', 'b']);

  pull.state = 'OPEN';
  expect((await project.supervise('--pr')).exitCode).toBe(0);
  expect(github.pulls).toHaveLength(1);
  expect(pull.body).toContain('**Achieved:**');

  pull.state = 'CLOSED';
  expect(await project.supervise('--pr')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('was closed'),
  });
  expect((await project.supervise('--pr', '--new')).exitCode).toBe(0);
  expect(github.pulls).toHaveLength(2);
});

test('a detached run opens it, and says there that it was stopped', async () => {
  const { project, github } = await setUp(B_WAITS);
  expect((await project.supervise('--pr', '--detach')).stdout).toContain('with one pull request into main');
  try {
    await project.waitForEvent('pr-update-ended');
  } finally {
    await project.supervise('stop');
  }
  expect(github.pulls).toMatchObject([{ body: expect.stringContaining('**Stopped:**') }]);
});

test('work that lands after the merge is not taken for published', async () => {
  const { project, remote, github } = await setUp(B_WAITS);
  const run = project.supervise('--pr');
  await project.waitForEvent('pr-update-ended');
  const [pull] = github.pulls;
  github.merge(pull);
  project.mark('go');
  expect(await run).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('was merged before the last work'),
  });
  expect(github.pulls).toHaveLength(1);
  expect(remote.tip(pull.headRefName)).toBe('');
});

test('--target names the branch, here among several remotes and for a goal', async () => {
  const { project, remote, github } = await setUp({
    agent: 'touch met',
    settings: { roles: { scheduler: 'off' } },
  });
  project.git('remote', 'add', 'upstream', 'git@github.localhost:another/project.git');
  const run = await project.supervise(
    'goal',
    'Meet it',
    '--until',
    'test -e met',
    '--pr',
    '--target',
    'topic',
  );
  expect(run.exitCode).toBe(0);
  expect(github.pulls).toMatchObject([{ headRefName: 'topic', baseRefName: 'main', title: 'Meet it' }]);
  expect(remote.files('topic')).toContain('met');
  expect(project.has('met')).toBe(false);
});

test('while GitHub fails the work is still pushed, and the next run opens the pull request', async () => {
  const { project, remote, github } = await setUp();
  github.errors.PullRequestList = 'Something went wrong';
  const { exitCode, stdout } = await project.supervise('--pr');
  expect(exitCode).toBe(3);
  expect(stdout).toContain('Unmet: the pull request is not up to date: GraphQL: Something went wrong');
  expect(remote.files((await project.status()).target)).toContain('a.txt');

  github.errors.PullRequestList = undefined;
  github.errors.PullRequestByNumber = 'Projects (classic) is being deprecated';
  expect((await project.supervise('--pr')).exitCode).toBe(0);
  expect(github.pulls).toMatchObject([{ body: expect.stringContaining('**Achieved:**') }]);
  expect(github.calls.at(-1)).toBe('PATCH');
});

test('with nothing landed, nothing is pushed or opened', async () => {
  const { project, remote, github } = await setUp({ agent: 'exit 1' });
  expect((await project.supervise('--pr', '--attempts', '1')).exitCode).toBe(3);
  expect(github.pulls).toEqual([]);
  expect(remote.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test('a gh that is missing or not logged in is refused before anything starts', async () => {
  const { project, github } = await setUp();
  expect((await project.supervise('doctor', '--pr')).stdout).toMatch(/ok +pr +gh is logged in/);
  const refusal = async (words: string) => {
    for (const args of [['--pr'], ['doctor', '--pr']])
      expect(await project.supervise(...args)).toMatchObject({
        exitCode: 2,
        all: expect.stringContaining(words),
      });
  };
  github.logIn('expired');
  await refusal('HTTP 401');
  github.logIn();
  await refusal('gh auth login');

  rmSync(join(project.bin, 'gh'));
  const excluded = ['gh', ...readdirSync(project.bin)];
  for (const name of readdirSync('/usr/bin'))
    if (!excluded.includes(name)) symlinkSync(join('/usr/bin', name), join(project.bin, name));
  project.env.PATH = project.bin;
  await refusal('not on the PATH');
  expect(project.events()).toEqual([]);
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main');
});

test("from a fork, one pull request opens upstream, and another fork's is left alone", async () => {
  const { project, github } = await setUp();
  github.parent = 'makers';
  const theirs = {
    url: 'https://github.localhost/makers/project/pull/1',
    state: 'OPEN',
    headRefName: 'topic',
    body: 'Theirs',
    isCrossRepository: true,
    headRepositoryOwner: { login: 'stranger' },
  };
  github.pulls.push(theirs);

  const { exitCode, all } = await project.supervise('--pr', '--target', 'topic');

  expect(exitCode, all).toBe(0);
  expect(github.pulls).toMatchObject([
    { body: 'Theirs' },
    { url: 'https://github.localhost/makers/project/pull/2', headRepositoryOwner: { login: 'team' } },
  ]);
  expect(github.pulls[1].body).toContain('**Achieved:**');
});

test('a fork that gh has as its default keeps its pull request', async () => {
  const { project, github } = await setUp();
  github.parent = 'makers';
  project.git('config', 'remote.origin.gh-resolved', 'base');
  expect((await project.supervise('--pr')).exitCode).toBe(0);
  expect(github.pulls).toMatchObject([{ url: 'https://github.localhost/team/project/pull/1' }]);
});
