import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import {
  awaitMark,
  createProject,
  leaveMark,
  type Project,
  planOf,
  SUPERVISE,
  WRITE_OWN_FILE,
  waitFor,
} from '../../support/project.js';
import {
  atFirst,
  COUNT_LAUNCH,
  HANG,
  HAS_BUBBLEWRAP,
  IS_LINUX,
  jobProcesses,
  KEEP_PROMPT,
  linesOf,
  outcomesOf,
  savedFiles,
} from '../containment-kit.js';

const JOURNAL = '.git/supervise/journal.jsonl';
const HALFWAY = `touch half.txt; ${leaveMark('halfway')}; ${HANG}`;

/** Starts a supervisor, and kills it once `moment` has come. */
async function crash(project: Project, moment: () => Promise<unknown>) {
  const run = project.supervise();
  await moment();
  run.kill('SIGKILL');
  await run;
}

/** A crashed run in which `a` and `b` have landed, and `c` has left half.txt in its worktree. */
async function crashedHalfway() {
  const project = createProject({
    plan: planOf('a', { id: 'b', after: 'a' }, { id: 'c', after: 'b' }),
    agent: `${COUNT_LAUNCH}; [ $SUPERVISE_ITEM != c ] || [ -e "$MARKS/halfway" ] || { ${HALFWAY}; }; ${WRITE_OWN_FILE}`,
  });
  await crash(project, async () => {
    await project.waitForMark('halfway');
    await waitFor('the target', () => project.events('target-followed').length === 2);
  });
  return project;
}

test.runIf(IS_LINUX)(
  'after kill -9, orphans end, finished work lands unpaid, and the rest is carried',
  async () => {
    const project = createProject({
      plan: planOf({ id: 'finished', verify: `${leaveMark('verifying')}; ${awaitMark('go')}` }, 'running'),
      agent: `${COUNT_LAUNCH}; ${atFirst({ running: `setsid ${HANG} & ${HALFWAY}` })}; ${WRITE_OWN_FILE}`,
      settings: { isolation: 'off' },
    });
    await crash(project, () =>
      Promise.all([project.waitForMark('verifying'), project.waitForMark('halfway')]),
    );
    expect(jobProcesses(project, 'running')).not.toEqual([]);
    project.mark('go');

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect(jobProcesses(project)).toEqual([]);
    expect(linesOf(project, 'launches').sort()).toEqual(['finished', 'running', 'running']);
    expect(project.landed().sort()).toEqual(['finished', 'running']);
    expect(project.has('half.txt')).toBe(true);
    expect(readdirSync(project.scratch).filter((name) => name.startsWith('supervise-'))).toEqual([]);
  },
);

test("a watchdog's verdict outlives a crash during the grace period", async () => {
  const project = createProject({
    agent: `${KEEP_PROMPT}; ${atFirst({ a: `trap '' TERM; ${HANG}` })}; ${WRITE_OWN_FILE}`,
    settings: { limits: { silence: '1s', grace: '1m' } },
  });
  await crash(project, () => project.waitForEvent('watchdog-fired'));

  expect((await project.supervise()).exitCode).toBe(0);
  expect(outcomesOf(project, 'a')[0].kind).toBe('failed');
  expect(project.readMark('prompt-a-2')).toContain('printed nothing for 1s');
});

test("the dead supervisor's git finishes before the next one touches the repository", async () => {
  const project = createProject();
  const slowOnce = `#!/bin/sh
if [ "$1" = merge ] && mkdir "$MARKS/once" 2>/dev/null; then
  ${leaveMark('merging')}; sleep 2
  grep -c supervisor-started ${JOURNAL} > "$MARKS/supervisors"
fi
PATH=/usr/bin:/bin exec git "$@"`;
  writeFileSync(`${project.bin}/git`, slowOnce, { mode: 0o755 });
  await crash(project, () => project.waitForMark('merging'));

  expect((await project.supervise()).exitCode).toBe(0);
  expect(linesOf(project, 'supervisors')).toEqual(['1']);
  expect(project.landed()).toEqual(['a']);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a torn last line, stale locks and a deleted worktree do not stop the run', async () => {
  const project = await crashedHalfway();
  const holder = { pid: process.pid, identity: 'an earlier process with this pid', since: 0, cwd: '/' };
  project.write({
    [JOURNAL]: `${project.read(JOURNAL)}{"type":"attempt-en`,
    '.git/supervise/7.lock': JSON.stringify(holder),
    '.git/refs/heads/supervise/green.lock': '',
  });
  rmSync(project.events('agent-started').at(-1).worktree, { recursive: true });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['a', 'b', 'c']);
  expect(outcomesOf(project, 'c')[0].reason).toContain('the worktree is gone');
});

test.each([
  ['a landing', /^\{"type":"landed".*"item":"a".*$/m],
  ["an attempt's end", /^\{"type":"attempt-ended".*"item":"a".*$/m],
  ["an agent's start", /^\{"type":"agent-started".*"attempt":3.*$/m],
  ["the run's start", /^\{"type":"run-started".*$/m],
])('with the line of %s damaged, it warns, loses nothing and repeats nothing', async (_, line) => {
  const project = await crashedHalfway();
  project.write({ [JOURNAL]: project.read(JOURNAL).replace(line, '\0\0\0') });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/journal\.jsonl: .*unreadable line \d/);
  expect(project.landed()).toEqual(['a', 'b', 'c']);
  expect(linesOf(project, 'launches')).toEqual(['a', 'b', 'c', 'c']);
  expect(savedFiles(project)).toContain('half.txt');
});

test('a journal in a newer format is refused and left as it is', async () => {
  const project = createProject();
  const journal = '{"type":"run-started","format":99,"at":1}\n';
  project.write({ [JOURNAL]: journal });

  for (const args of [[], ['clean']]) {
    const { exitCode, stderr } = await project.supervise(...args);
    expect(exitCode).toBe(2);
    expect(stderr).toContain('is in format 99');
  }
  expect(project.read(JOURNAL)).toBe(journal);
});

test('a worktree that is deleted under its agent costs one attempt', async () => {
  const project = createProject({
    agent: `${atFirst({ a: `${leaveMark('started')}; ${awaitMark('deleted')}; exit` })}; ${WRITE_OWN_FILE}`,
  });
  const run = project.supervise();
  await project.waitForMark('started');
  rmSync(project.events('agent-started')[0].worktree, { recursive: true });
  project.mark('deleted');

  const { exitCode, all } = await run;

  expect(exitCode, all).toBe(0);
  expect(outcomesOf(project, 'a')).toEqual([
    { kind: 'failed', reason: 'its worktree was deleted' },
    { kind: 'done' },
  ]);
});

test('an unknown agent in an item that is added mid-run parks that item, and the run goes on', async () => {
  const project = createProject({ agent: `${leaveMark('started')}; ${awaitMark('go')}; ${WRITE_OWN_FILE}` });
  const run = project.supervise();
  await project.waitForMark('started');
  project.commit({ 'plans/plan.md': planOf('a', { id: 'typo', agent: 'cluade' }) });
  project.mark('go');

  const { exitCode, all } = await run;

  expect(exitCode, all).toBe(3);
  expect(all).toContain('unknown agent "cluade"');
  expect(await project.states()).toEqual({ a: 'landed', typo: 'parked' });
});

test('a sleep longer than the limits ends no attempt', async () => {
  const project = createProject({
    agent: `${leaveMark('started')}; ${awaitMark('awake')}; sleep 0.3; ${WRITE_OWN_FILE}`,
    settings: { limits: { silence: '5s', attemptTime: '5s' } },
  });
  const run = project.supervise();
  await project.waitForMark('started');
  run.kill('SIGSTOP');
  // The passing of time is the very thing under test.
  await sleep(5200);
  run.kill('SIGCONT');
  project.mark('awake');

  expect((await run).exitCode).toBe(0);
  expect(outcomesOf(project, 'a')).toEqual([{ kind: 'done' }]);
});

test.runIf(HAS_BUBBLEWRAP).each([
  ['fails', 'exit 1', 2],
  [
    'reports usage',
    `for n in $(seq 600); do echo '{"usage":{"inputTokens":1}}'; sleep 0.01; done; exit 1`,
    2,
  ],
  ['finishes', 'exit 0', 1],
])(
  'on a full disk, while the agent %s, it stops plainly and carries on once there is room',
  async (_, then, launches) => {
    // The journal's last block may have room for more events, so the filler takes that too.
    const fill = `journal="$MARKS/../disk/repo/${JOURNAL}"; touch half.txt; cat /dev/zero > "$HOME/filler"; yes '' >> "$journal"`;
    const project = createProject({
      agent: `${COUNT_LAUNCH}; ${WRITE_OWN_FILE}; ${atFirst({ a: `${then === 'exit 0' ? fill.replace(/; yes.*/, '') : fill}; ${then}` })}`,
      settings: { isolation: 'off', limits: { attempts: 1 } },
    });
    const disk = `${project.scratch}/disk`;
    const script = `
    export HOME="$1"; cp -R "$2" "$1/repo"; cd "$1/repo"
    node "$3" 2> "$MARKS/error"; echo $? >> "$MARKS/codes"
    node "$3" 2>> "$MARKS/error"; echo $? >> "$MARKS/codes"
    rm "$HOME/filler"
    node "$3"; echo $? >> "$MARKS/codes"
    git ls-tree --name-only main > "$MARKS/files"`;
    const smallDisk = ['--dev-bind', '/', '/', '--size', String(24 * 2 ** 20), '--tmpfs', disk];

    const { all } = await execa(
      'bwrap',
      [...smallDisk, 'sh', '-c', script, 'sh', disk, project.root, SUPERVISE],
      {
        env: project.env,
        extendEnv: false,
        stdin: 'ignore',
        all: true,
      },
    );

    const error = project.readMark('error');
    expect(linesOf(project, 'codes'), `${all}\n${error}`).toEqual(['2', '2', '0']);
    expect(error?.match(/Free some space/g)).toHaveLength(2);
    expect(linesOf(project, 'files')).toEqual(expect.arrayContaining(['a.txt', 'half.txt']));
    expect(linesOf(project, 'launches')).toHaveLength(launches);
  },
);

test('clean keeps unlanded work and an unfinished run until it is told --yes', async () => {
  const project = await crashedHalfway();
  const { worktree } = project.events('agent-started').at(-1);

  const { stdout } = await project.supervise('clean');
  expect(stdout).toContain(`${worktree}  (unfinished work on c)`);
  expect(existsSync(`${worktree}/half.txt`)).toBe(true);
  expect(project.has(JOURNAL)).toBe(true);

  expect((await project.supervise('clean', '--yes')).stdout).toContain('unfinished work on c');
  expect(existsSync(worktree)).toBe(false);
  expect(project.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(project.landed()).toEqual(['a', 'b']);
});

test('clean refuses beside a live run, spares what a crashed one needs, and leaves nothing after a whole one', async () => {
  const project = createProject({
    agent: `${atFirst({ a: HALFWAY })}; ${WRITE_OWN_FILE}`,
    settings: { worktrees: 'worktrees' },
  });
  await crash(project, async () => {
    await project.waitForMark('halfway');
    expect((await project.supervise('clean', '--yes')).exitCode).toBe(2);
  });
  await project.supervise('clean');
  expect((await project.supervise()).exitCode).toBe(0);
  expect(project.has('half.txt')).toBe(true);

  await project.supervise('clean', '--yes');

  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
  expect(readdirSync(`${project.env.HOME}/.local/state/supervise`)).toEqual([]);
});
