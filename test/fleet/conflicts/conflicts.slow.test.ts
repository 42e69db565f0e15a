import { describe, expect, test } from 'vitest';
import { conflicted, KEEP_BOTH, rivals, SHARED } from '../../support/conflict.js';
import { awaitMark, createProject, leaveMark, planOf, WRITE_OWN_FILE } from '../../support/project.js';

const kinds = (project) =>
  project
    .events('attempt-started')
    .filter(({ item }) => item === 'second')
    .map(({ kind }) => kind);

describe('the resolver agent', () => {
  test('gets both intents and both diffs, and costs the item no attempt', async () => {
    const resolver = `cp "$SUPERVISE_PROMPT_FILE" "$MARKS/prompt"; git rev-parse -q --verify MERGE_HEAD && ${KEEP_BOTH}`;
    const project = rivals({
      settings: { roles: { resolver: { command: resolver } }, limits: { attempts: 1 } },
    });

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect(project.read('shared.txt')).toBe(SHARED.replace('two', 'first\nsecond'));
    expect(project.landed()).toEqual(['first', 'second']);
    expect(project.git('log', '-1', '--format=%b')).toContain('resolved by the resolver agent');
    for (const fact of ['Do first', 'Do second', '+first', '+second'])
      expect(project.readMark('prompt')).toContain(fact);
    expect((await project.status()).items[1].attempts).toBe(1);
  });

  test.each([
    ['leaves the markers', 'true'],
    ['leaves one marker', `sed -i.bak -e '/^[<|>]\\{7\\}/d' shared.txt; rm shared.txt.bak`],
    ['aborts the merge', 'git merge --abort'],
    ['fails', 'exit 1'],
    ['writes an apology that the gates refuse', 'echo sorry > shared.txt'],
  ])('that %s has the item redone on the new tip', async (_, command) => {
    const project = rivals({
      settings: { roles: { resolver: { command } }, gates: ['grep -q one shared.txt'] },
    });

    expect((await project.supervise()).exitCode).toBe(0);
    expect(kinds(project)).toEqual(['work', 'resolve', 'work']);
    expect(project.read('shared.txt')).toBe(SHARED.replace('two', 'second'));
  });

  test('cannot settle a binary conflict by doing nothing', async () => {
    const project = await conflicted({
      edit: 'printf "\\0$SUPERVISE_ITEM" > logo.bin',
      settings: { conflicts: 'agent', roles: { resolver: { command: 'true' } }, limits: { attempts: 1 } },
    });
    expect((await project.status()).items[1].reason).toContain('left logo.bin undecided');
  });
});

describe('a person', () => {
  test('gets the conflict at once with conflicts: person, and may take either side of what conflicts', async () => {
    const project = await conflicted({ settings: { roles: { resolver: { command: KEEP_BOTH } } } });
    expect(kinds(project)).toEqual(['work']);
    expect((await project.supervise('resolve', 'second')).stderr).toContain('--take ours|theirs');

    expect((await project.supervise('resolve', 'second', '--take', 'ours')).exitCode).toBe(0);
    expect((await project.supervise()).exitCode).toBe(0);

    expect(project.read('shared.txt')).toBe(SHARED.replace('two', 'first'));
    expect(project.read('second.txt')).toBe('second\n');
    expect(kinds(project)).toEqual(['work', 'check']);
    expect(project.git('worktree', 'list')).not.toContain('conflict-');
  });

  const side = (first: string, second: string) =>
    `if [ $SUPERVISE_ITEM = first ]; then ${first}; else ${second}; fi`;
  test('takes their side of delete/modify, rename, add/add and binary conflicts', async () => {
    const project = await conflicted({
      files: {
        'gone.txt': 'a\n',
        'kept.txt': 'b\n',
        'old.txt': 'long enough\nto be a rename\n',
        'logo.bin': '\0base',
      },
      edit: `${side('echo more >> gone.txt; rm kept.txt', 'rm gone.txt; echo more >> kept.txt')}
        mv old.txt "by-$SUPERVISE_ITEM.txt"; echo $SUPERVISE_ITEM > new.txt; printf "\\0$SUPERVISE_ITEM" > logo.bin`,
    });

    const resolved = await project.supervise('resolve', '--take', 'theirs');
    expect(resolved.exitCode, resolved.all).toBe(0);
    expect((await project.supervise()).exitCode).toBe(0);

    expect(['gone.txt', 'old.txt', 'by-first.txt', 'by-second.txt'].map((path) => project.has(path))).toEqual(
      [false, false, false, true],
    );
    expect(['kept.txt', 'new.txt', 'logo.bin'].map((path) => project.read(path))).toEqual([
      'b\nmore\n',
      'second\n',
      '\0second',
    ]);
  });

  test('gets back a resolution that the gates refuse', async () => {
    const project = await conflicted({ settings: { gates: ['! grep -q second shared.txt'] } });
    await project.supervise('resolve', 'second', '--take', 'theirs');

    const { exitCode, stdout } = await project.supervise();

    expect(exitCode).toBe(3);
    expect(stdout).toContain('its resolution failed: gate');
    expect(stdout).toContain('supervise resolve second');
    expect(project.landed()).toEqual(['first']);
  });

  test('resolves their own commit against the green line', async () => {
    const project = createProject({
      files: { 'shared.txt': SHARED },
      agent: `${leaveMark('started')}; ${awaitMark('dirty')}; echo fleet > shared.txt; ${WRITE_OWN_FILE}`,
    });
    const run = project.supervise();
    await project.waitForMark('started');
    project.write({ 'shared.txt': 'mine\n' });
    project.mark('dirty');
    await run;
    const mine = project.commit({ 'shared.txt': 'mine\n' });
    expect((await project.supervise()).stdout).toContain('supervise resolve main');

    await project.supervise('resolve', 'main', '--take', 'theirs');
    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect([project.read('shared.txt'), project.read('a.txt')]).toEqual(['mine\n', 'a\n']);
    expect(project.git('rev-parse', 'main^2')).toBe(mine);
    expect(project.read('plans/plan.md')).toBe(planOf('a').replace('[ ]', '[x]'));
  });
});

describe('lock files', () => {
  test('are made again by the configured command, with no agent', async () => {
    const project = rivals({
      files: { 'deps.lock': '' },
      edit: 'touch $SUPERVISE_ITEM.dep; ls *.dep > deps.lock',
      settings: { lockFiles: { 'deps.lock': 'ls *.dep > deps.lock' }, limits: { attempts: 1 } },
    });
    expect((await project.supervise()).exitCode).toBe(0);
    expect(project.read('deps.lock')).toBe('first.dep\nsecond.dep\n');
  });

  test("npm's is made again with no setting", async () => {
    const install = 'npm install --package-lock-only --offline --no-audit';
    const project = rivals({
      files: {
        'package.json': '{"name": "app", "workspaces": ["packages/*"]}',
        '.npmrc': 'offline=true\nupdate-notifier=false\n',
      },
      edit: `mkdir -p packages/$SUPERVISE_ITEM; echo "{\\"name\\": \\"$SUPERVISE_ITEM\\"}" > packages/$SUPERVISE_ITEM/package.json; ${install}`,
      settings: { setup: 'off', limits: { attempts: 1 } },
    });
    project.provide('npm');

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    const { packages } = JSON.parse(project.read('package-lock.json'));
    expect(Object.keys(packages)).toEqual(expect.arrayContaining(['packages/first', 'packages/second']));
  });
});
