import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  awaitMark,
  createProject,
  leaveMark,
  type ProjectOptions,
  planOf,
  WRITE_OWN_FILE,
  waitFor,
} from '../../support/project.js';
import { Remote } from '../../support/remote.js';

const PUSH = ['--push', 'origin'];
const LIMITS = { backoff: '20ms', poll: '200ms' };
const A_THEN_B = planOf('a', { id: 'b', after: 'a' });
const B_WAITS = `if [ "$SUPERVISE_ITEM" = b ]; then ${leaveMark('b')}; ${awaitMark('go')}; fi; ${WRITE_OWN_FILE}`;

function setUp({ settings, ...options }: ProjectOptions = {}) {
  const project = createProject({ ...options, settings: { limits: LIMITS, ...settings } });
  return { project, remote: new Remote(project) };
}

const count = (text: string, part: string) => text.split(part).length - 1;
const isAlive = (pid: string) => existsSync(`/proc/${pid.trim()}/cwd`);

test("each landing is pushed while the run goes on, and others' pushes are merged and gated", async () => {
  const gates = ['git rev-parse HEAD >> "$MARKS/gated"'];
  const { project, remote } = setUp({ plan: A_THEN_B, agent: B_WAITS, settings: { gates } });
  const run = project.supervise(...PUSH);
  await waitFor('a on the remote', () => remote.files().includes('a.txt'));
  const theirs = remote.push({ 'theirs.txt': 'theirs' });
  await waitFor('their file in the checkout', () => project.has('theirs.txt'));
  project.mark('go');

  const { exitCode, stdout } = await run;
  expect(exitCode).toBe(0);
  expect(stdout).toContain('to origin after each landing, never by force');
  expect(stdout).toContain('New commits on origin/main joined the green line');
  expect(remote.tip()).toBe(project.git('rev-parse', 'main'));
  expect(remote.git('rev-list', 'main')).toContain(theirs);
  expect(remote.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  for (const { commit } of project.events('pushed')) expect(project.readMark('gated')).toContain(commit);
  expect(project.git('status', '--short', '--branch')).toBe('## main...origin/main');
  expect((await project.status()).push).toEqual({ remote: 'origin', published: true, commit: remote.tip() });
});

test('a red push is mended before it reaches the checkout or goes out again', async () => {
  const { project, remote } = setUp({
    agent: `rm -f bad; ${WRITE_OWN_FILE}`,
    plan: '- [x] Done\n',
    settings: { gates: ['test ! -e bad'] },
  });
  project.commit({ 'mine.txt': 'mine' });
  remote.push({ bad: '' });
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  expect(project.landed()).toEqual(['fix-gates']);
  expect(project.events('pushed').map(({ commit }) => commit)).toEqual([project.git('rev-parse', 'main')]);
  expect(remote.files()).toEqual(['fix-gates.txt', 'mine.txt', 'plans', 'supervise.yaml']);
});

test("both sides' edits to the plan survive a join, and the new items are done", async () => {
  const { project, remote } = setUp({ plan: '- [ ] One\n' });
  expect((await project.supervise()).exitCode).toBe(0);
  project.commit({ 'plans/plan.md': '- [x] One\n- [ ] Mine\n' });
  remote.push({ 'plans/plan.md': (text) => `${text}- [ ] Theirs\n` });
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  expect(remote.git('show', 'main:plans/plan.md')).toBe('- [x] One\n- [x] Mine\n- [x] Theirs');
  expect(project.landed().sort()).toEqual(['mine', 'one', 'theirs']);
});

test('a refused push is shown once and holds nothing up; the next run publishes without the flag', async () => {
  const notify = { command: 'echo "$SUPERVISE_MESSAGE" >> "$MARKS/told"' };
  const { project, remote } = setUp({ plan: A_THEN_B, agent: B_WAITS, settings: { notify } });
  remote.hook('pre-receive', 'echo "main is protected" >&2; exit 1');
  const run = project.supervise(...PUSH);
  await waitFor('a notification', () => project.readMark('told')?.includes('main is protected'));
  expect((await project.status()).push).toMatchObject({
    published: false,
    problem: expect.stringContaining('main is protected'),
  });
  expect((await project.supervise('status')).stdout).toContain(
    'Not pushed to origin: origin refused the push',
  );
  project.mark('go');

  const { exitCode, stdout } = await run;
  expect(exitCode).toBe(3);
  expect(project.landed()).toEqual(['a', 'b']);
  expect(count(stdout, 'Warning: origin refused the push')).toBe(1);
  expect(stdout).toContain('Unmet: main is not pushed: origin refused the push: main is protected');
  expect(stdout).toContain('Next: Once origin takes it, run: supervise --push origin');
  expect(count(project.readMark('told'), '- origin refused')).toBe(1);
  expect(count((await project.supervise('report')).stdout, '### The work is not published')).toBe(1);

  remote.hook('pre-receive');
  expect((await project.supervise()).exitCode).toBe(0);
  expect(remote.tip()).toBe(project.git('rev-parse', 'main'));
});

test('a remote that comes back gets all that it missed in one push', async () => {
  const { project, remote } = setUp({ plan: A_THEN_B, settings: { push: 'origin' } });
  const bringBack = remote.takeAway();
  expect((await project.supervise('--detach')).exitCode).toBe(0);
  onTestFinished(async () => void (await project.supervise('stop')));
  await waitFor('both items', () => project.landed().length === 2);
  await project.waitForEvent('sync-ended', ({ trouble }) => trouble?.kind === 'unreachable');
  bringBack();
  expect((await project.waitForEvent('run-ended')).end.state).toBe('achieved');
  expect(project.events('pushed').map(({ commit }) => commit)).toEqual([remote.tip()]);
});

test('an achieved run is published afterwards, and keeps its report', async () => {
  const { project, remote } = setUp();
  expect((await project.supervise()).exitCode).toBe(0);
  expect(remote.files()).not.toContain('a.txt');
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  expect(remote.files()).toContain('a.txt');
  expect(await project.status()).toMatchObject({ state: 'achieved', items: [{ id: 'a', attempts: 1 }] });
});

test('a conflicting push goes to resolve, which outlasts a further push', async () => {
  const { project, remote } = setUp({ plan: A_THEN_B });
  expect((await project.supervise()).exitCode).toBe(0);
  remote.push({ 'a.txt': 'theirs\n' });
  const { exitCode, stdout } = await project.supervise(...PUSH, '--new');
  expect(exitCode).toBe(3);
  expect(stdout).toContain('supervise resolve origin/main');

  expect((await project.supervise('resolve', 'origin/main', '--take', 'theirs')).exitCode).toBe(0);
  remote.push({ 'later.txt': 'later' });
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  expect(remote.git('show', 'main:a.txt')).toBe('theirs');
  expect(remote.files()).toEqual(expect.arrayContaining(['b.txt', 'later.txt']));
  expect(remote.git('show', 'main:plans/plan.md')).not.toContain('[ ]');
});

test('a conflict that the person merges by hand is settled', async () => {
  const { project, remote } = setUp();
  remote.push({ 'same.txt': 'theirs\n' });
  project.commit({ 'same.txt': 'mine\n' });
  expect((await project.supervise(...PUSH)).exitCode).toBe(3);
  project.git('pull', '--quiet', '--no-rebase', '--no-edit', '--strategy-option=ours');
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  expect(remote.git('show', 'main:same.txt')).toBe('mine');
});

test('what the remote dropped does not come back, even in a new run, until the person drops it too', async () => {
  const { project, remote } = setUp({ plan: planOf('b'), agent: B_WAITS });
  const start = remote.tip();
  project.commit({ 'leak.txt': 'oops' });
  const run = project.supervise(...PUSH);
  await project.waitForEvent('pushed');
  remote.git('update-ref', 'refs/heads/main', start);
  project.mark('go');
  const { exitCode, stdout } = await run;
  expect(exitCode).toBe(3);
  expect(stdout).toContain('origin/main was rewritten');
  expect((await project.supervise(...PUSH, '--new')).exitCode).toBe(3);
  expect(remote.tip()).toBe(start);

  project.git('rebase', '--quiet', '--fork-point', 'origin/main', 'main');
  expect((await project.supervise(...PUSH, '--new')).exitCode).toBe(0);
  expect(remote.files()).toEqual(['b.txt', 'plans', 'supervise.yaml']);
});

test('a branch that is wound back between the look and the push is left so', async () => {
  const { project, remote } = setUp();
  const start = remote.tip();
  project.commit({ 'leak.txt': 'oops' });
  project.git('push', '--quiet');
  const windBack = `git --git-dir '${remote.path}' update-ref refs/heads/main ${start}`;
  remote.overSsh('git@example.invalid:project.git', `[ "$service" = git-upload-pack ] || ${windBack}`);
  expect((await project.supervise(...PUSH)).stdout).toContain('Unmet: origin/main was rewritten');
  expect(remote.tip()).toBe(start);
});

test('a deleted branch is not made again, but one that never was there is made', async () => {
  const { project, remote } = setUp();
  project.git('switch', '--quiet', '--create', 'topic');
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  expect(remote.files('topic')).toContain('a.txt');
  remote.git('update-ref', '-d', 'refs/heads/topic');
  expect((await project.supervise(...PUSH)).stdout).toContain('Unmet: origin/topic was deleted');
  expect(remote.tip('topic')).toBe('');
});

test('a pushed commit that the person amended is not merged back', async () => {
  const { project, remote } = setUp();
  const pushed = project.commit({ 'leak.txt': 'oops' });
  project.git('push', '--quiet');
  project.git('reset', '--quiet', '--hard', 'HEAD~');
  expect((await project.supervise(...PUSH)).stdout).toContain(
    'Unmet: origin/main still holds commits that were dropped',
  );
  expect(project.has('leak.txt')).toBe(false);
  expect(remote.tip()).toBe(pushed);
});

test("another project's branch is not merged", async () => {
  const { project, remote } = setUp();
  const foreign = remote.other('commit-tree', '-m', 'Something else', 'HEAD^{tree}');
  remote.other('push', '--quiet', '--force', 'origin', `${foreign}:refs/heads/main`);
  project.git('remote', 'add', 'wrong', remote.path);
  expect((await project.supervise('--push', 'wrong')).stdout).toContain(
    'Unmet: wrong/main shares no history',
  );
  expect(remote.tip()).toBe(foreign);
});

test('a remote that hangs is timed out, in a session with no terminal, and leaves no process', async () => {
  const { project, remote } = setUp({
    plan: A_THEN_B,
    settings: { limits: { ...LIMITS, pushTime: '300ms' } },
  });
  const note =
    'echo $$ >> "$MARKS/pids"; echo "$SSH_ASKPASS_REQUIRE $(ps -o comm= -p $(ps -o sid= -p $$))" > "$MARKS/asking"';
  remote.overSsh(
    'git@example.invalid:project.git',
    `[ -e "$MARKS/asking" ] || { ${note}; }; echo $$ >> "$MARKS/pids"; exec sleep 600`,
  );
  const { exitCode, stdout } = await project.supervise(...PUSH);
  expect(exitCode).toBe(3);
  expect(stdout).toContain('origin could not be reached: no answer in 300ms');
  expect(project.landed()).toEqual(['a', 'b']);
  expect(project.readMark('asking')).toBe('never git\n');
  expect(project.readMark('pids').trim().split('\n').filter(isAlive)).toEqual([]);
});

test('after kill -9 during a push, the same command ends that push and publishes', async () => {
  const { project, remote } = setUp();
  remote.hook('pre-receive', `echo $$ > "$MARKS/pid"; ${leaveMark('pushing')}; exec sleep 600`);
  const run = project.supervise(...PUSH);
  await project.waitForMark('pushing');
  run.kill('SIGKILL');
  await run;
  remote.hook('pre-receive');
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  expect(isAlive(project.readMark('pid'))).toBe(false);
  expect(remote.tip()).toBe(project.git('rev-parse', 'main'));
  expect(project.landed()).toEqual(['a']);
});

test('Ctrl-C does not wait for a push that hangs', async () => {
  const { project, remote } = setUp();
  remote.hook('pre-receive', `echo $$ > "$MARKS/pid"; ${leaveMark('pushing')}; exec sleep 600`);
  const run = project.supervise(...PUSH);
  await project.waitForMark('pushing');
  run.kill('SIGINT');
  expect(await run).toMatchObject({ exitCode: 130, stdout: expect.stringContaining('Not pushed to origin') });
  expect(isAlive(project.readMark('pid'))).toBe(false);
});

test("credentials in the remote's URL reach neither the screen nor the journal", async () => {
  const { project } = setUp();
  const server = createServer((_, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://sesame-token@127.0.0.1:${server.address().port}/project.git`;
  project.git('remote', 'set-url', 'origin', url);
  const outputs = [];
  for (const args of [PUSH, ['doctor', ...PUSH], ['report'], ['--push', url]])
    outputs.push((await project.supervise(...args)).all);
  for (const output of outputs) expect(output).toContain('127.0.0.1');
  expect([...outputs, JSON.stringify(project.events())].join()).not.toContain('sesame');
});

test('an unknown remote is refused before anything starts, and --no-push overrides the settings', async () => {
  const { project, remote } = setUp({ settings: { push: 'orign' } });
  for (const args of [[], ['--dry-run'], ['doctor']]) {
    const { exitCode, all } = await project.supervise(...args);
    expect(exitCode).toBe(2);
    expect(all).toMatch(/no remote named "orign".*\s+Name one of origin/);
  }
  expect(project.events()).toEqual([]);
  expect((await project.supervise('doctor', ...PUSH)).stdout).toMatch(/ok +push +origin answers/);
  expect((await project.supervise('--no-push')).exitCode).toBe(0);
  expect(remote.files()).not.toContain('a.txt');
});

test('a goal pushes nothing while a gate that it is to mend is red', async () => {
  const agent = 'if [ -e half ]; then touch whole; else touch half; fi';
  const { project, remote } = setUp({ agent, settings: { gates: ['test -e whole'] } });
  expect((await project.supervise('goal', 'Mend it', '--until', 'test -e whole', ...PUSH)).exitCode).toBe(0);
  expect(project.landed()).toHaveLength(2);
  expect(project.events('pushed').map(({ commit }) => commit)).toEqual([project.git('rev-parse', 'main')]);
  expect(remote.files()).toContain('whole');
});

test('a push URL of its own is where it looks too', async () => {
  const { project, remote } = setUp();
  project.git('remote', 'set-url', '--push', 'origin', remote.path);
  project.git('remote', 'set-url', 'origin', join(project.scratch, 'nowhere'));
  remote.push({ 'theirs.txt': 'theirs' });
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  expect(remote.files()).toEqual(['a.txt', 'plans', 'supervise.yaml', 'theirs.txt']);
});

test('a loop pushes too', async () => {
  const agent = `echo done > loop.txt; echo '<promise>COMPLETE</promise>'`;
  const { project, remote } = setUp({ agent, files: { 'PROMPT.md': 'Work.\n' } });
  expect((await project.supervise('loop', 'PROMPT.md', ...PUSH)).exitCode).toBe(0);
  expect(remote.files()).toContain('loop.txt');
});

test("LFS objects are uploaded, though the person's own pre-push hook does not run", async () => {
  const { project, remote } = setUp({ agent: 'echo large > data.bin' });
  project.provide('git-lfs');
  project.git('lfs', 'install', '--local');
  project.commit({ '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n' });
  project.git('remote', 'set-url', 'origin', `file://${remote.path}`);
  writeFileSync(join(project.root, '.git/hooks/pre-push'), '#!/bin/sh\nexit 1\n');
  expect((await project.supervise(...PUSH)).exitCode).toBe(0);
  const [, oid] = /sha256:(\w+)/.exec(remote.git('show', 'main:data.bin'));
  expect(readFileSync(join(remote.path, 'lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid), 'utf8')).toBe(
    'large\n',
  );
});
