import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import {
  awaitMark,
  createProject,
  leaveMark,
  planOf,
  SUPERVISE,
  WRITE_OWN_FILE,
  waitFor,
} from '../../support/project.js';
import { exits } from '../../support/scheduler.js';

const FAIL_PRINTER = `${WRITE_OWN_FILE}; [ $SUPERVISE_ITEM != printer ] || printf '\\0\\351' > broken.bin`;
const GATE =
  '[ ! -e broken.bin ] || { echo compiling; echo "error: broken.bin is not text"; echo bye; exit 1; }';

async function halfLanded() {
  const project = createProject({
    plan: planOf('parser', 'printer', { id: '1', after: 'printer' }),
    agent: FAIL_PRINTER,
    settings: { gates: [GATE], limits: { attempts: 2 } },
  });
  await exits(3, project.supervise());
  return project;
}

test('show, diff and logs tell the story of an item, named by id, number or prefix', async () => {
  const project = await halfLanded();

  expect(await exits(0, project.supervise('show', '2'))).toMatch(
    /Do printer\nstate +! parked.*error: broken.bin is not text[\s\S]*before +1\n[\s\S]*Attempt 1: sent back[\s\S]*Attempt 2[\s\S]*supervise retry printer/,
  );
  expect(await exits(0, project.supervise('show', '1'))).toContain('waits for printer');
  expect(await exits(2, project.supervise('show', 'p'))).toContain(
    'several items start with p: parser, printer',
  );
  expect(await exits(2, project.supervise('show', 'prnter'))).toContain('Did you mean printer?');

  const landed = await exits(0, project.supervise('diff', 'pa'));
  expect([landed.includes('+parser'), landed.includes('plan.md')]).toEqual([true, false]);
  const apply = 'node "$0" diff printer --attempt 1 | git apply';
  execaSync('sh', ['-c', apply, SUPERVISE], { cwd: project.root, env: project.env, extendEnv: false });
  expect([...readFileSync(join(project.root, 'broken.bin'))]).toEqual([0, 0xe9]);

  const second = await exits(0, project.supervise('logs', 'pr', '--attempt', '2'));
  expect([second.includes('attempt 2'), second.includes('attempt 1')]).toEqual([true, false]);
  expect(await exits(2, project.supervise('logs', 'pr', '--attempt', '7'))).toContain('It has had: 1, 2');

  await exits(0, project.supervise('report', '--html', '../report.html'));
  expect(project.read('../report.html')).toMatch(
    /Diffs and failures[\s\S]*broken.bin is not text[\s\S]*<span class="good">\+printer/,
  );
  expect(await exits(0, project.supervise('retry', '--all'))).toContain('given back to printer');
  expect((await project.states()).printer).toBe('waiting');
});

test('earlier runs are listed and read, and clean keeps them unless it is told not to', async () => {
  const project = createProject({ settings: { keep: ['cache'] } });
  await exits(0, project.supervise());
  expect(await exits(0, project.supervise('add', 'Write b\nWith care.'))).toContain(
    'Added write-b to plans/plan.md',
  );
  expect(await exits(2, project.supervise('add', 'Write b\nWith care.'))).toContain('write-b already asks');
  await exits(0, project.supervise());
  const dryRun = await exits(0, project.supervise('clean', '--dry-run'));
  expect([dryRun.includes('gate-1'), project.git('worktree', 'list').includes('gate-1')]).toEqual([
    true,
    true,
  ]);
  await exits(0, project.supervise('clean'));

  const runs = JSON.parse((await project.supervise('runs', '--json')).stdout);
  expect(runs).toMatchObject([
    { state: 'achieved', items: 2 },
    { state: 'achieved', items: 1 },
  ]);
  expect(await exits(0, project.supervise('logs', 'a', '--run', runs[1].id))).toContain('attempt 1');
  expect(await exits(0, project.supervise('diff', 'a'))).toContain('+a');
  expect(await exits(2, project.supervise('status', '--run', 'nothing'))).toContain('supervise runs');

  await exits(0, project.supervise('clean', '--history'));
  expect((await project.supervise('runs', '--json')).stdout).toBe('[]');
});

test('logs --follow prints an item as it goes, and ends when it lands', async () => {
  const project = createProject({ agent: `echo one; ${awaitMark('go')}; echo two; ${WRITE_OWN_FILE}` });
  const run = project.supervise();
  await project.waitForEvent('agent-started');
  const follow = project.supervise('logs', 'a', '--follow');
  let printed = '';
  follow.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await waitFor('the first line', () => printed.includes('\none'));
  project.mark('go');

  expect(await exits(0, follow)).toMatch(/attempt 1.*\none\ntwo\n[\s\S]*gate run 2/);
  await exits(0, run);
});

test('bash completes commands, flags and items, and runs nothing that an id holds', async () => {
  const project = createProject({ plan: planOf('parser', 'p$(touch$IFS.ran)') });
  await exits(0, project.supervise());
  writeFileSync(join(project.bin, 'supervise'), `#!/bin/sh\nexec node '${SUPERVISE}' "$@"`, { mode: 0o755 });
  const complete = (...words: string[]) => {
    const script = `eval "$(supervise completion bash)"; COMP_WORDS=(supervise "$@"); COMP_CWORD=$#; _supervise; for word in "\${COMPREPLY[@]}"; do eval "echo $word"; done`;
    return execaSync('bash', ['-c', script, 'bash', ...words], {
      cwd: project.root,
      env: project.env,
      extendEnv: false,
      lines: true,
    }).stdout;
  };

  expect(complete('re')).toEqual(expect.arrayContaining(['retry', 'revert', 'report']));
  expect(complete('--ho')).toEqual(['--hold']);
  expect(complete('logs', '--attempt', '1', 'p')).toEqual(['parser', 'p$(touch$IFS.ran)']);
  expect(complete('tell', 'parser', '')).toEqual([]);
  expect(project.has('.ran')).toBe(false);
});

test('a resumed run keeps its flags, until they are given again or forgotten', async () => {
  const project = createProject({ agent: 'exit 1' });
  const flags = [
    '--agent-command',
    `${WRITE_OWN_FILE}; echo x > flagged`,
    '--gate',
    'test -e "$MARKS/ok" -o ! -e a.txt',
    '--attempts',
    '1',
  ];
  await exits(3, project.supervise(...flags));
  project.mark('ok');
  await project.supervise('retry', 'a');
  expect(await exits(0, project.supervise('--dry-run', '--forget-flags'))).not.toContain('flagged');

  expect(await exits(0, project.supervise())).toMatch(/flags +--attempts 1 --agent-command/);
  expect(project.has('flagged')).toBe(true);
});

test('a plan that was finished on another branch is not done again unasked', async () => {
  const project = createProject();
  project.git('branch', 'review');
  await exits(0, project.supervise('--target', 'review'));
  expect(await exits(2, project.supervise())).toContain('landed on review in the last run');
  await exits(0, project.supervise('--target', 'main'));
  expect(project.landed()).toEqual(['a']);
});

test('a misspelt "plan show" asks no scheduler', async () => {
  const project = createProject({ settings: { roles: { scheduler: { command: leaveMark('asked') } } } });
  expect(await exits(2, project.supervise('plan', 'shwo'))).toContain('supervise plan show');
  expect(project.readMark('asked')).toBeUndefined();
});
