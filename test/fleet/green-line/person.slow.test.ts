import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { awaitMark, createProject, leaveMark, planOf, WRITE_OWN_FILE } from '../../support/project.js';

const ticked = (plan: string) => plan.replaceAll('[ ]', '[x]');

/** `a` lands at once. `b` comes after it, and is held until the mark `go`. */
const A_THEN_B = {
  plan: planOf('a', { id: 'b', after: 'a' }),
  agent: `if [ "$SUPERVISE_ITEM" = b ]; then ${leaveMark('b')}; ${awaitMark('go')}; fi; ${WRITE_OWN_FILE}`,
};

/** Starts a run, lets the person act once `a` has reached the target, then lets the run end. */
async function runWith(project, act: () => unknown) {
  const run = project.supervise();
  await project.waitForMark('b');
  await project.waitForEvent('target-followed');
  await act();
  project.mark('go');
  return await run;
}

test('staged, unstaged, untracked, stashed and committed work survives; a dirty file only delays', async () => {
  const files = { 'staged.txt': '', 'unstaged.txt': '', 'stashed.txt': '', 'a.txt': 'old\n' };
  const project = createProject({ ...A_THEN_B, files });
  project.write({ 'stashed.txt': 'stashed' });
  project.git('stash');
  project.write({ 'staged.txt': 'staged', 'unstaged.txt': 'unstaged', 'new.txt': 'new', 'a.txt': 'mine' });
  project.git('add', 'staged.txt');
  const work = () => [
    project.git('diff', '--cached'),
    project.git('diff', 'unstaged.txt'),
    project.read('new.txt'),
  ];
  const before = work();

  const run = project.supervise();
  await project.waitForMark('b');
  const mine = project.commit({ 'mine.txt': 'mine' });
  project.mark('go');
  const held = await run;

  expect(held.exitCode, held.all).toBe(3);
  expect(held.all).toContain('uncommitted changes to a.txt');
  expect(project.landed('supervise/green')).toEqual(['a', 'b']);
  expect([project.git('rev-parse', 'main'), project.read('a.txt')]).toEqual([mine, 'mine']);

  project.git('restore', 'a.txt');
  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['a', 'b']);
  expect(project.events('attempt-started')).toHaveLength(2);
  expect(project.git('rev-list', 'main')).toContain(mine);
  expect(work()).toEqual(before);
  expect(project.git('show', 'stash:stashed.txt')).toBe('stashed');
  expect(project.read('plans/plan.md')).toBe(ticked(A_THEN_B.plan));
});

test.each(['lets go', 'commits'])(
  'a git command that holds the index, then %s, is waited for',
  async (then) => {
    const project = createProject();
    const mine = project.git('commit-tree', '-p', 'HEAD', '-m', 'Mine', 'HEAD^{tree}');
    project.write({ '.git/index.lock': '' });
    // Git, but for one thing: the person's command ends just after the first fast-forward has failed.
    const release = `${then === 'commits' ? `/usr/bin/git update-ref HEAD ${mine}` : ':'}; rm .git/index.lock`;
    const git = `#!/bin/sh
    if [ "$1 $2 $3 $4" = 'diff-tree -r -z --name-only' ] && [ -e .git/index.lock ]; then
      if [ -e .git/tried ]; then ${release}; else touch .git/tried; fi
    fi
    exec /usr/bin/git "$@"`;
    writeFileSync(join(project.bin, 'git'), git, { mode: 0o755 });

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect([project.has('.git/index.lock'), project.has('a.txt')]).toEqual([false, true]);
    expect(project.git('rev-list', 'main').includes(mine)).toBe(then === 'commits');
  },
);

test("a person's red commit joins the line, and only a fix lands on it", async () => {
  const gates = ['[ ! -e red.txt ] || [ -e fix-gates.txt ]'];
  const project = createProject({ ...A_THEN_B, settings: { gates } });

  const { exitCode, all } = await runWith(project, () => project.commit({ 'red.txt': '' }));

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['a', 'fix-gates', 'b']);
});

test("a person's commit that conflicts with the line is left alone, until they merge", async () => {
  const project = createProject(A_THEN_B);
  project.write({ 'a.txt': 'mine\n' });
  const run = project.supervise();
  await project.waitForEvent('target-held');
  const mine = project.commit({ 'a.txt': 'mine\n' });
  project.mark('go');
  const stuck = await run;

  expect(stuck.exitCode, stuck.all).toBe(3);
  expect(stuck.all).toMatch(/conflict.*a\.txt.*Next: supervise resolve main/s);
  expect(project.git('rev-parse', 'main')).toBe(mine);

  project.git('merge', '--strategy-option=ours', '--no-edit', 'supervise/green');
  const { exitCode, all } = await project.supervise();
  expect(exitCode, all).toBe(0);
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['mine\n', 'b\n']);
});

test('a rewritten target stops the landing, and --new starts from it as it is', async () => {
  const project = createProject(A_THEN_B);

  const stuck = await runWith(project, () => project.git('reset', '--hard', 'HEAD~'));

  expect(stuck.exitCode, stuck.all).toBe(3);
  expect(stuck.all).toMatch(/Next: .*supervise --new/);
  expect(project.landed()).toEqual([]);

  const { exitCode, all } = await project.supervise('--new');
  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['a', 'b']);
  expect(project.git('show', `${/It is kept as (\S+)/.exec(all)[1]}:a.txt`)).toBe('a');
});

test('a stale untick, committed mid-run, does not reopen an item; between runs it does', async () => {
  const project = createProject(A_THEN_B);
  const stale = `${A_THEN_B.plan}\nA note.\n`;

  const { exitCode, all } = await runWith(project, () => project.commit({ 'plans/plan.md': stale }));

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['a', 'b']);
  expect(project.git('show', 'main:plans/plan.md')).toBe(ticked(stale).trimEnd());

  expect((await project.supervise()).stdout).toContain('Nothing to do');
  project.commit({ 'plans/plan.md': ticked(stale).replace('[x]', '[ ]'), 'a.txt': 'undone' });
  await project.supervise();
  expect(project.landed()).toEqual(['a', 'b', 'a']);
});

test('a plan that breaks mid-run leaves the last good one in force', async () => {
  const project = createProject(A_THEN_B);
  const broken = `${A_THEN_B.plan}- [ ] Half written\n  - id: a\n  - after: nothing\n`;

  const { exitCode, all } = await runWith(project, () => project.commit({ 'plans/plan.md': broken }));

  expect(exitCode, all).toBe(0);
  expect(all).toContain('Keeping the last good plan');
  expect(project.landed()).toEqual(['a', 'b']);
  expect(project.read('plans/plan.md')).toContain('- [ ] Half written');
});

test.each([
  { name: 'dirty', status: ' M plans/plan.md', git: [] },
  { name: 'staged', status: 'M  plans/plan.md', git: ['add plans'] },
  { name: 'untracked', status: '?? plans/', git: ['rm --cached -r plans', 'commit -m Untrack'] },
  { name: 'ignored', status: '', git: ['rm --cached -r plans', 'commit -m Untrack'], ignore: 'plans/' },
])(
  'a plan that is $name is ticked in place, and its text is not committed',
  async ({ git, status, ignore }) => {
    const project = createProject();
    // A staged version is ticked only by a landing that changes the committed plan, so that one comes last.
    const plan = `\uFEFF${planOf({ id: 'a', after: 'unsaved' }, 'unsaved')}`.replaceAll('\n', '\r\n');
    project.write({ 'plans/plan.md': plan, '.git/info/exclude': ignore ?? '' });
    for (const command of git) project.git(...command.split(' '));

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect(project.landed().toSorted()).toEqual(['a', 'unsaved']);
    expect(project.read('plans/plan.md')).toBe(ticked(plan));
    expect(project.git('status', '--porcelain')).toBe(status);
    expect(project.git('log', '--format=', '--patch', 'main', '--', 'plans')).not.toContain('unsaved');
  },
);

test.each(['nowhere', 'in another worktree'])('--target lands on a branch checked out %s', async (where) => {
  const project = createProject();
  const other = join(project.scratch, 'other');
  project.git('branch', 'next');
  if (where !== 'nowhere') project.git('worktree', 'add', other, 'next');

  const { exitCode, all } = await project.supervise('--target', 'next');

  expect(exitCode, all).toBe(0);
  expect([project.landed('next'), project.landed('main')]).toEqual([['a'], []]);
  expect(project.git('show', 'next:plans/plan.md')).toContain('[x]');
  expect(project.git('status', '--porcelain', '--branch')).toBe('## main');
  if (where === 'nowhere') return;
  expect(readFileSync(join(other, 'a.txt'), 'utf8')).toBe('a\n');
  expect(project.git('-C', other, 'status', '--porcelain')).toBe('');
});

test('an untracked plan is ticked when the person merges the green line by hand', async () => {
  const project = createProject();
  project.git('rm', '--cached', '-r', 'plans');
  project.git('commit', '--message', 'Untrack');
  project.write({ 'a.txt': 'in the way' });
  expect((await project.supervise()).exitCode).toBe(3);
  project.git('clean', '--force', 'a.txt');
  project.git('merge', 'supervise/green');
  project.commit({ 'mine.txt': 'mine' });

  expect((await project.supervise()).exitCode).toBe(0);
  expect(project.read('plans/plan.md')).toBe(ticked(planOf('a')));
});
