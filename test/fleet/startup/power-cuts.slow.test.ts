import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, test } from 'vitest';
import { Disk } from '../../chaos/disk.js';
import {
  awaitMark,
  createProject,
  leaveMark,
  type Project,
  planOf,
  SUPERVISE,
  WRITE_OWN_FILE,
} from '../../support/project.js';
import { COUNT_LAUNCH, HANG, IS_LINUX, linesOf, outcomesOf, savedFiles } from '../containment-kit.js';

const JOURNAL = '.git/supervise/journal.jsonl';

/** `a` lands. The first launch for `b` writes half.txt, and then runs `then`. */
const halfway = (then: string, settings = {}) =>
  createProject({
    plan: planOf('a', { id: 'b', after: 'a' }),
    agent: `${COUNT_LAUNCH}; ${WRITE_OWN_FILE}
[ $SUPERVISE_ITEM = a ] || [ -e "$MARKS/halfway" ] || { echo half > half.txt; ${leaveMark('halfway')}; ${then}; }`,
    settings: { workers: 1, ...settings },
  });

async function crash(project: Project, moment: () => Promise<unknown>) {
  const run = project.supervise();
  await moment();
  run.kill('SIGKILL');
  await run;
}

const atHalfway = (project: Project) => async () => {
  await project.waitForMark('halfway');
  await project.waitForEvent('target-followed');
};

/** Zeroes the journal from the last event of this type on. */
function zeroFrom(project: Project, type: string) {
  const journal = readFileSync(join(project.root, JOURNAL));
  project.write({ [JOURNAL]: journal.fill(0, journal.lastIndexOf(`{"type":"${type}"`)) });
}

function superviseIn(project: Project, cwd: string, ...args: string[]) {
  const options = {
    cwd,
    env: project.env,
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
  } as const;
  return execa(process.execPath, [SUPERVISE, ...args], options);
}

/** Git, but its first `merge` runs `instead`. */
function replaceFirstMerge(project: Project, instead: string) {
  const script = `#!/bin/sh
if [ "$1" = merge ] && mkdir "$MARKS/merged" 2>/dev/null; then ${instead}; fi
exec /usr/bin/git "$@"`;
  writeFileSync(join(project.bin, 'git'), script, { mode: 0o755 });
}

test('the target is put back from its reflog when the journal is lost too, and each repair is told', async () => {
  const project = halfway(HANG);
  await crash(project, atHalfway(project));
  project.write({ '.git/refs/heads/main': '', [JOURNAL]: '', '.git/worktrees/worker-1/commondir': '' });
  expect((await project.supervise('doctor')).stdout).toContain('Run supervise, which repairs it');

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.landed()], all).toEqual([0, ['a', 'b']]);
  for (const repair of ['main had lost its contents', 'budgets at zero', 'record of 1 worktree'])
    expect(all).toContain(repair);
});

test('a zeroed journal, empty refs, records and objects, and a stale lock lose nothing', async () => {
  const project = halfway(HANG);
  await crash(project, atHalfway(project));
  const tip = project.git('rev-parse', 'main');
  const blob = execaSync('git', ['hash-object', '--stdin'], { input: 'half\n' }).stdout;
  zeroFrom(project, 'attempt-started');
  project.write({
    '.git/refs/heads/main': '',
    '.git/refs/heads/supervise/green': '\0'.repeat(41),
    '.git/worktrees/worker-1/commondir': '',
    '.git/worktrees/worker-1/HEAD': '',
    '.git/worktrees/gate-1/gitdir': '',
    [`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]: '',
    '.git/packed-refs.lock': '',
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['a', 'b']);
  expect(project.git('rev-parse', 'main~')).toBe(tip);
  expect(linesOf(project, 'launches')).toEqual(['a', 'b', 'b']);
  expect(project.git('show', `${/worker-1 held .* kept as (\S+)/.exec(all)[1]}:half.txt`)).toBe('half');
  expect(all).toContain('refs/heads/main had lost its contents');
  expect(project.has('.git/packed-refs.lock')).toBe(false);
  project.git('fsck');
});

test("a lost attempt's ref is not overwritten, and work that lost an object is done again at no cost", async () => {
  const project = createProject({
    plan: planOf('a', 'b'),
    agent: `mktemp "$PWD/$SUPERVISE_ITEM-XXXXXX" >> "$MARKS/$SUPERVISE_ITEM"; ${WRITE_OWN_FILE}`,
    settings: { workers: 1, gates: [`[ ! -e a.txt ] || ${awaitMark('go')}`], limits: { attempts: 1 } },
  });
  await crash(project, () => project.waitForEvent('attempt-ended', ({ item }) => item === 'b'));
  const blob = project.git('rev-parse', `${project.events('work-saved')[0].work.commit}:a.txt`);
  zeroFrom(project, 'attempt-started');
  const object = join(project.root, '.git/objects', blob.slice(0, 2), blob.slice(2));
  renameSync(object, join(project.scratch, 'lost'));
  writeFileSync(object, '');
  project.mark('go');

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['a\n', 'b\n']);
  expect(savedFiles(project)).toContain(linesOf(project, 'b')[0].split('/').at(-1));
});

test("after a restart of the machine, files that were on no ref do not land on the agent's word", async () => {
  const project = halfway(HANG);
  await crash(project, atHalfway(project));
  const { worktree, attempt } = project.events('agent-started').at(-1);
  const finished = {
    type: 'agent-finished',
    at: Date.now(),
    attempt,
    claim: { answer: { outcome: 'done' }, message: '' },
  };
  project.write({
    [JOURNAL]: `${project.read(JOURNAL)}${JSON.stringify(finished)}\n`,
    '.git/supervise/boot': 'earlier',
  });
  writeFileSync(join(worktree, 'b.txt'), '');
  writeFileSync(join(worktree, 'a.txt'), '\0\0');

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(outcomesOf(project, 'b').map(({ kind }) => kind)).toEqual(['interrupted', 'done']);
  expect(['a.txt', 'b.txt', 'half.txt'].map((file) => project.read(file))).toEqual(['a\n', 'b\n', 'half\n']);
});

test('an emptied .gitignore lets no ignored file into a commit', async () => {
  const project = halfway(`echo key > .env; ${leaveMark('written')}; ${HANG}`);
  project.commit({ '.gitignore': '.env\n' });
  await crash(project, () => project.waitForMark('written'));
  project.write({ '.git/supervise/boot': 'earlier', '.git/worktrees/worker-1/index.lock': '' });
  writeFileSync(join(project.events('agent-started').at(-1).worktree, '.gitignore'), '');

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(savedFiles(project)).toContain('half.txt');
  expect(savedFiles(project)).not.toContain('.env');
});

test.each([
  ['git alone is killed', 'kill -9 $$'],
  ['the supervisor dies with it', `${leaveMark('cut')}; ${awaitMark('dead')}; kill -9 $$`],
])('a fast-forward that is cut short is finished when %s', async (_, die) => {
  const project = createProject({
    agent: 'echo a > a.txt; echo b > b.txt; echo new > old.txt; rm gone.txt',
    files: { 'old.txt': 'old\n', 'gone.txt': 'gone\n', 'mine.txt': 'committed\n' },
  });
  project.write({ 'mine.txt': 'edited\n' });
  replaceFirstMerge(
    project,
    `: > .git/index.lock; rm gone.txt plans/plan.md; echo a > a.txt; : > old.txt; ${die}`,
  );
  if (die.includes('MARKS')) await crash(project, () => project.waitForMark('cut'));
  project.mark('dead');

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['a']);
  expect(project.git('status', '--porcelain')).toBe(' M mine.txt');
  expect([project.read('old.txt'), project.read('mine.txt')]).toEqual(['new\n', 'edited\n']);
});

test('so is one that left no note, as with the first release', async () => {
  const project = createProject();
  replaceFirstMerge(
    project,
    `: > .git/index.lock; echo a > a.txt; ${leaveMark('cut')}; ${awaitMark('dead')}; kill -9 $PPID $$`,
  );
  await crash(project, () => project.waitForMark('cut'));
  project.mark('dead');
  rmSync(join(project.root, '.git/supervise/fast-forward.json'));

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect([project.landed(), project.git('status', '--porcelain')]).toEqual([['a'], '']);
});

test.runIf(IS_LINUX)("a person's commit that work has landed on outlasts a power cut", async () => {
  const project = halfway(awaitMark('go'));
  const disk = new Disk(project);
  disk.writeBack();
  Object.assign(project.env, disk.env);
  const run = project.supervise();
  await atHalfway(project)();
  project.commit({ 'mine.txt': 'mine\n' });
  // A git that died mid-run.
  project.write({ '.git/refs/heads/supervise/green.lock': '' });
  project.mark('go');
  const { exitCode, all } = await run;

  disk.loseUnsynced(() => 0);

  expect(exitCode, all).toBe(0);
  expect([project.read('mine.txt'), project.read('b.txt')]).toEqual(['\0'.repeat(5), 'b\n']);
  expect(project.git('show', 'main:mine.txt')).toBe('mine');
  expect(project.events().at(-1).type).toBe('run-ended');
});

test('the target waits for a `git switch` to it, and a lock is left to the live git that may hold it', async () => {
  const project = createProject();
  project.git('switch', '--quiet', '--create', 'side');
  const hook = `#!/bin/sh\n${leaveMark('switching')}; ${awaitMark('go')}\n`;
  writeFileSync(join(project.root, '.git/hooks/post-index-change'), hook, { mode: 0o755 });
  project.write({ '.git/packed-refs.new': '', '.git/supervise/boot': 'earlier' });
  const options = { cwd: project.root, env: project.env, extendEnv: false };
  const switching = execa('git', ['switch', 'main'], options);
  await project.waitForMark('switching');

  const run = project.supervise('--target', 'main');
  await project.waitForEvent('landed');
  // The pause gives a supervisor that does not wait the time to move the branch.
  await execa('sleep', ['0.5']);
  const during = [project.landed(), project.has('.git/packed-refs.new')];
  project.mark('go');
  await switching;
  const { exitCode, all } = await run;

  expect(during).toEqual([[], true]);
  expect(exitCode, all).toBe(0);
  expect([project.landed(), project.git('status', '--porcelain'), project.read('a.txt')]).toEqual([
    ['a'],
    '',
    'a\n',
  ]);
});

test('the plan of a branch that is being switched to is not ticked', async () => {
  const project = halfway(awaitMark('go'));
  project.git('branch', 'side');
  const run = project.supervise();
  await atHalfway(project)();
  // The pause gives the supervisor the time to see the other branch's plan.
  writeFileSync(join(project.root, '.git/hooks/post-index-change'), '#!/bin/sh\nsleep 2\n', { mode: 0o755 });
  project.git('switch', '--quiet', 'side');
  project.mark('go');

  const { exitCode, all } = await run;

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['a', 'b']);
  expect(project.read('plans/plan.md')).not.toContain('[x]');
});

test.each([
  ['the default pool', {}],
  ['a pool that both name', { worktrees: '../pool' }],
])("with %s, nothing done in a copy touches the original's run", async (_, settings) => {
  const project = halfway(awaitMark('go'), settings);
  const run = project.supervise();
  await atHalfway(project)();
  const copies = ['resumed', 'cleaned'].map((name) => join(project.scratch, name));
  for (const copy of copies) execaSync('cp', ['-a', project.root, copy]);

  expect((await superviseIn(project, copies[1], 'stop')).all).toContain('No run is alive');
  const cleaned = await superviseIn(project, copies[1], 'clean', '--yes');
  expect(cleaned.exitCode, cleaned.all).toBe(0);
  const resumed = await superviseIn(project, copies[0]);
  expect(resumed.exitCode, resumed.all).toBe(0);
  expect([existsSync(join(copies[0], 'b.txt')), existsSync(join(copies[0], 'half.txt'))]).toEqual([
    true,
    false,
  ]);
  expect([project.landed(), (await project.status()).state]).toEqual([['a'], 'pursuing']);
  expect((await project.supervise('pause')).exitCode).toBe(0);
  await project.supervise('resume');
  project.mark('go');

  const { exitCode, all } = await run;
  expect(exitCode, all).toBe(0);
  expect(outcomesOf(project, 'b')).toEqual([{ kind: 'done' }]);
  expect(project.read('half.txt')).toBe('half\n');
});

test('a repository that was moved resumes, with its unfinished work', async () => {
  const project = halfway(awaitMark('over'));
  await crash(project, atHalfway(project));
  project.mark('over');
  const moved = join(project.scratch, 'moved');
  renameSync(project.root, moved);

  const { exitCode, all } = await superviseIn(project, moved);

  expect(exitCode, all).toBe(0);
  expect(readFileSync(join(moved, 'half.txt'), 'utf8')).toBe('half\n');
  expect(linesOf(project, 'launches')).toEqual(['a', 'b', 'b']);
});

test('a run and a reset work with safe.directory from GIT_CONFIG_GLOBAL, and with objects pruned under them', async () => {
  const project = createProject();
  const config = join(project.marks, 'gitconfig');
  writeFileSync(config, '[safe]\n\tdirectory = *\n');
  Object.assign(project.env, { GIT_CONFIG_GLOBAL: config, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' });
  // Between the merge of the queue and its commit, no ref holds the merged tree.
  const git = `#!/bin/sh
if [ "$1" = fast-import ] && [ -e "$MARKS/worked" ] && mkdir "$MARKS/pruned" 2>/dev/null; then /usr/bin/git gc --quiet --prune=now; fi
exec /usr/bin/git "$@"`;
  writeFileSync(join(project.bin, 'git'), git, { mode: 0o755 });
  project.commit({
    'plans/plan.md': planOf('a', 'b'),
    'supervise.yaml': JSON.stringify({
      agent: {
        command: `${WRITE_OWN_FILE}; [ $SUPERVISE_ITEM = a ] || { ${awaitMark('go')}; ${leaveMark('worked')}; }`,
      },
      gates: ['true'],
    }),
  });
  const run = project.supervise();
  await project.waitForEvent('target-followed');
  project.mark('go');

  const { exitCode, all } = await run;
  const reset = await project.supervise('reset', '--yes');

  expect(exitCode, all).toBe(0);
  expect(existsSync(join(project.marks, 'pruned'))).toBe(true);
  expect(reset.exitCode, reset.all).toBe(0);
  expect([project.has('a.txt'), project.has('b.txt')]).toEqual([true, false]);
});
