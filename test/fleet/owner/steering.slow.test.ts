import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../../src/agents/adapters.js';
import {
  answer,
  awaitMark,
  createProject,
  leaveMark,
  planOf,
  WRITE_OWN_FILE,
} from '../../support/project.js';
import { exits } from '../../support/scheduler.js';

const KEEP_PROMPT = 'cat > "$MARKS/$SUPERVISE_ITEM-$SUPERVISE_ATTEMPT"';

test("a note reaches a running command's inbox, the reviewer, and an item that has not started", async () => {
  const project = createProject({
    plan: planOf('a', { id: 'b', after: 'a' }),
    agent: `${KEEP_PROMPT}; [ $SUPERVISE_ITEM = b ] || until [ -s "$SUPERVISE_INBOX" ]; do sleep 0.05; done; cp "$SUPERVISE_INBOX" $SUPERVISE_ITEM.txt`,
    settings: {
      roles: { reviewer: { command: `cat >> "$MARKS/reviewed"; ${answer({ pass: true, reason: 'Fine' })}` } },
    },
  });
  const run = project.supervise();
  await project.waitForMark('a-1');
  expect(await exits(0, project.supervise('tell', '2', 'Later words'))).toContain('next attempt');
  await exits(0, project.supervise('tell', 'a', 'Use $(tabs)'));
  await exits(0, run);

  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['Use $(tabs)\n', '']);
  expect(project.readMark('reviewed')).toContain('Note: Use $(tabs)');
  expect(project.readMark('b-1')).toContain('Note: Later words');
});

test('a note for an agent whose supervisor died goes to the next attempt', async () => {
  const project = createProject({
    agent: `cat > "$MARKS/prompt"; grep -q 'Use tabs' "$MARKS/prompt" || { ${leaveMark('working')}; ${awaitMark('never')}; }; ${WRITE_OWN_FILE}`,
  });
  const first = project.supervise();
  await project.waitForMark('working');
  first.kill('SIGKILL');
  await first;

  expect(await exits(0, project.supervise('tell', 'a', 'Use tabs'))).toContain('next attempt');
  await exits(0, project.supervise());
  expect(project.landed()).toEqual(['a']);
});

test('a CLI that cannot be sent a note starts again with it and its work, uncharged', async () => {
  const project = createProject({
    files: { '.gemini/settings.json': '{}' },
    settings: {
      agent: 'gemini',
      roles: { scheduler: 'off', reviewer: 'off', resolver: 'off' },
      limits: { attempts: 1 },
    },
  });
  const script = `#!/bin/sh
case "$*" in *--help*) echo ${ADAPTERS.gemini.flags.join(' ')}; exit ;; *--version*) echo 1.0.0; exit ;; esac
grep -q 'Note: Use tabs' || { echo half > half.txt; ${leaveMark('working')}; sleep 600; }
cat '${import.meta.dirname}/../../agents/fixtures/gemini-done.jsonl'`;
  writeFileSync(join(project.bin, 'gemini'), script, { mode: 0o755 });
  const run = project.supervise();
  await project.waitForMark('working');

  expect(await exits(0, project.supervise('tell', 'a', 'Use tabs'))).toContain('starts again with your note');
  await exits(0, run);
  expect([project.read('half.txt'), (await project.status()).items[0].attempts]).toEqual(['half\n', 1]);
  expect(project.git('log', '-1', '--format=%(trailers:key=Supervise-Agent,valueonly)').trim()).toMatch(
    /^gemini \(gemini-/,
  );
});

test('held work has passed the gates, lands only once accepted, and goes back with the words of a rejection', async () => {
  const project = createProject({
    plan: planOf('a', 'b', { id: 'c', after: 'a' }, 'red'),
    agent: `${KEEP_PROMPT}; echo $SUPERVISE_ATTEMPT >> $SUPERVISE_ITEM.txt`,
    settings: { gates: ['test ! -e red.txt'], limits: { attempts: 1 } },
  });
  await exits(3, project.supervise('--hold'));
  expect(
    (await project.status()).items.map(({ state, reason }) => [state, reason.includes('accept')]),
  ).toEqual([
    ['parked', true],
    ['parked', true],
    ['waiting', false],
    ['parked', false],
  ]);
  expect([project.landed(), await exits(0, project.supervise('diff', 'a'))]).toEqual([
    [],
    expect.stringContaining('+1'),
  ]);
  await exits(2, project.supervise('accept', 'red'));

  await exits(0, project.supervise('accept', 'a'));
  await exits(0, project.supervise('reject', 'b', 'Add a second line'));
  await exits(3, project.supervise());
  expect([project.landed(), project.readMark('b-2')]).toEqual([
    ['a'],
    expect.stringContaining('Add a second line'),
  ]);

  for (const item of ['b', 'c']) await exits(0, project.supervise('accept', item));
  await exits(3, project.supervise());
  expect([project.landed(), project.read('b.txt')]).toEqual([['a', 'b', 'c'], '1\n2\n']);
});

test('an agent cannot accept its own work', async () => {
  const project = createProject({ settings: { hold: true } });
  await exits(3, project.supervise());
  project.env.SUPERVISE_ROLE = 'worker';
  expect(await exits(2, project.supervise('accept', 'a'))).toContain('an agent may not');
});

test('a running item is taken with its work, comes back to its taker when it fails, and then lands', async () => {
  const project = createProject({
    plan: planOf({ id: 'a', verify: 'test -e whole.txt' }, 'b'),
    agent: `${WRITE_OWN_FILE}; [ $SUPERVISE_ITEM = b ] || { echo launch >> "$MARKS/working"; sleep 600; }`,
  });
  const run = project.supervise();
  await Promise.all([project.waitForMark('working'), project.waitForEvent('target-followed')]);
  const folder = (await project.supervise('take', 'a')).stdout;
  await exits(3, run);
  expect(['a.txt', 'b.txt'].filter((file) => existsSync(join(folder, file)))).toEqual(['a.txt', 'b.txt']);

  writeFileSync(join(folder, 'mine.txt'), 'mine\n');
  expect(await exits(0, project.supervise('diff', '#1'))).toContain('+mine');
  await exits(0, project.supervise('submit', 'a'));
  expect(await exits(3, project.supervise())).toContain('your work did not land');
  expect((await project.supervise('take', 'a')).stdout).toBe(folder);
  await exits(0, project.supervise('clean'));

  writeFileSync(join(folder, 'whole.txt'), 'whole\n');
  project.git('-C', folder, 'add', '--all');
  project.git('-C', folder, 'commit', '--message', 'Finish a by hand');
  await exits(0, project.supervise('submit', 'a'));
  await exits(0, project.supervise());
  expect(project.git('show', '--format=%s', '--name-only').split('\n')).toEqual([
    'Finish a by hand',
    '',
    'a.txt',
    'mine.txt',
    'plans/plan.md',
    'whole.txt',
  ]);
  expect(project.readMark('working')).toBe('launch\n');
  await exits(0, project.supervise('clean'));
  expect(existsSync(folder)).toBe(false);
});

test('an empty submission needs --allow-empty, and clean knows a spent folder of an earlier run', async () => {
  const project = createProject({ agent: 'echo it broke; exit 1', settings: { limits: { attempts: 1 } } });
  await exits(3, project.supervise());
  const folder = (await project.supervise('take', 'a')).stdout;
  expect(await exits(2, project.supervise('submit', 'a'))).toContain(`nothing has changed in ${folder}`);
  await exits(0, project.supervise('submit', 'a', '--allow-empty'));
  expect((await project.status()).items[0].reason).toContain('you submitted');
  await exits(0, project.supervise());
  expect(project.landed()).toEqual(['a']);

  await exits(0, project.supervise('do', 'More', '--agent-command', WRITE_OWN_FILE));
  await exits(0, project.supervise('clean'));
  expect(existsSync(folder)).toBe(false);
});

test('add reaches a live run and its plan, and do needs no plan', async () => {
  const project = createProject({
    agent: `[ $SUPERVISE_ITEM != a ] || ${awaitMark('go')}; ${WRITE_OWN_FILE}`,
  });
  const run = project.supervise();
  await project.waitForEvent('agent-started');
  expect(await exits(2, project.supervise('add', 'Do a'))).toContain('a already asks for this');
  await exits(0, project.supervise('add', 'Write', 'more'));
  await project.waitForEvent('landed', ({ landing }) => landing.items.length > 0);
  project.mark('go');
  await exits(0, run);
  expect([project.read('plans/plan.md'), project.git('status', '--porcelain')]).toEqual([
    expect.stringContaining('[x] Write more'),
    '',
  ]);

  project.git('rm', '--quiet', 'plans/plan.md');
  project.git('commit', '--quiet', '--message', 'No plan');
  await exits(0, project.supervise('do', 'Fix the typo'));
  expect([project.landed().at(-1), project.git('log', '-1', '--format=%s')]).toEqual([
    'fix-the-typo',
    'Fix the typo',
  ]);
  await exits(2, project.supervise('do', ' '));
});

test('revert takes back one item through the gates, and reopens it', async () => {
  const project = createProject({ plan: planOf('a', { id: 'b', after: 'a' }) });
  await exits(0, project.supervise());
  expect(await exits(2, project.supervise('revert', 'a'))).toMatch(/built on it stays.*: b[\s\S]*--yes/);

  await exits(0, project.supervise('revert', 'a', '--yes'));
  expect([project.has('a.txt'), project.has('b.txt'), project.git('log', '-1', '--format=%s')]).toEqual([
    false,
    true,
    'Revert "Do a"',
  ]);
  expect(project.read('plans/plan.md')).toMatch(/\[ \] Do a[\s\S]*\[x\] Do b/);
  await exits(0, project.supervise());
  expect(project.has('a.txt')).toBe(true);
});

test('to redo a reverted edit is not to undo landed work', async () => {
  const project = createProject({ files: { 'a.txt': 'old\n' } });
  await exits(0, project.supervise());
  await exits(0, project.supervise('revert', 'a', '--yes'));

  expect(await exits(0, project.supervise())).not.toContain('undone-work');
  expect(project.read('a.txt')).toBe('a\n');
});

test("a person's git revert reopens the item, and its dependant is built on the new work", async () => {
  const project = createProject({
    plan: planOf('a', { id: 'b', after: 'a' }),
    agent: `case $SUPERVISE_ITEM-$SUPERVISE_ATTEMPT in
a-*) echo $SUPERVISE_ATTEMPT > a.txt ;;
b-1) ${leaveMark('building')}; sleep 600 ;;
*) cp a.txt b.txt ;;
esac`,
  });
  const run = project.supervise();
  await Promise.all([project.waitForMark('building'), project.waitForEvent('target-followed')]);
  project.git('revert', '--no-edit', 'HEAD');

  await exits(0, run);
  expect([project.landed(), project.read('b.txt'), project.git('status', '--porcelain')]).toEqual([
    ['a', 'a', 'b'],
    '2\n',
    '',
  ]);
});
