import { expect, test } from 'vitest';
import {
  answer,
  awaitMark,
  createProject,
  leaveMark,
  planOf,
  WRITE_OWN_FILE,
} from '../../support/project.js';

test('a second supervisor names the first; Ctrl-C saves the work, and the same command resumes', async () => {
  const project = createProject({
    agent: `if [ -e half.txt ]; then ${WRITE_OWN_FILE}; else touch half.txt; ${leaveMark('half')}; ${awaitMark('never')}; fi`,
    settings: { limits: { attempts: 1 } },
  });
  const first = project.supervise();
  await project.waitForMark('half');

  const [second, status] = await Promise.all([project.supervise(), project.status()]);
  expect(second.exitCode).toBe(2);
  expect(second.stderr).toContain(String(first.pid));
  expect(status).toMatchObject({ state: 'pursuing', items: [{ id: 'a', state: 'running', attempts: 1 }] });

  first.kill('SIGINT');
  expect(await first).toMatchObject({ exitCode: 130, stdout: expect.stringMatching(/Next: supervise$/) });
  expect(await project.status()).toMatchObject({ state: 'stopped', items: [{ state: 'waiting' }] });

  const resumed = await project.supervise('--json');
  expect(resumed.exitCode, resumed.all).toBe(0);
  expect(project.has('half.txt')).toBe(true);
  const events = resumed.stdout.split('\n').map((line) => JSON.parse(line));
  expect(events).toEqual(project.events().slice(-events.length));
  expect(events.at(-1)).toMatchObject({
    type: 'run-ended',
    at: expect.any(Number),
    end: { state: 'achieved' },
  });
});

test('a sign given between runs reaches the next run', async () => {
  const project = createProject({ agent: 'cat > "$SUPERVISE_ITEM.txt"' });
  await project.supervise('sign', 'Before any run');
  await project.supervise();
  await project.supervise('sign', 'After a run');
  project.commit({ 'plans/plan.md': planOf('b') });

  await project.supervise();

  expect(project.read('b.txt')).toMatch(/Before any run.*After a run/s);
});

test.each(['a live run', 'no run alive'])('sign, answer, skip and retry work with %s', async (when) => {
  const isLive = when === 'a live run';
  const project = createProject({
    plan: planOf('asks', 'fails', 'unwanted', 'slow'),
    agent: `cat > "$SUPERVISE_ITEM.txt"; echo "said by $SUPERVISE_ITEM"
      case $SUPERVISE_ITEM$SUPERVISE_ATTEMPT in
        asks1) ${answer({ outcome: 'question', note: 'Which database?' })};;
        fails1|unwanted*) exit 1;;
        slow*) ${isLive ? awaitMark('go') : 'true'};;
      esac`,
    settings: { limits: { attempts: 1, backoff: '1ms' } },
  });
  const first = project.supervise();
  await project.waitForEvent('item-parked', () => project.events('item-parked').length === 3);
  if (!isLive) expect((await first).exitCode).toBe(3);
  expect((await project.supervise('status')).stdout).toContain('supervise answer asks "YOUR ANSWER"');

  for (const args of [
    ['sign', 'Mind the gap'],
    ['answer', 'asks', 'Use SQLite'],
    ['skip', 'unwanted'],
    ['retry', 'fails'],
  ])
    expect(await project.supervise(...args)).toMatchObject({ exitCode: 0, stderr: '' });
  project.mark('go');
  const { all } = await (isLive ? first : project.supervise());

  expect(await project.states(), all).toEqual({
    asks: 'landed',
    fails: 'landed',
    unwanted: 'skipped',
    slow: 'landed',
  });
  expect(project.read('asks.txt')).toContain('Use SQLite');
  expect(project.read('fails.txt')).toContain('Mind the gap');
  expect(project.git('show', 'main:plans/SIGNS.md')).toContain('Mind the gap');
  expect(project.git('status', '--porcelain')).toBe('');
  if (isLive) return;

  const [run, item, typo] = await Promise.all(
    [[], ['fails'], ['fials']].map((args) => project.supervise('logs', ...args)),
  );
  expect(run.stdout).toMatch(/^ 0:\d\d \[\d\/4\] asks: parked: .*Which database\?/m);
  expect(item.stdout).toMatch(/attempt 1 .*said by fails.*attempt 2 .*gate run/s);
  expect(typo).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Did you mean fails?') });
});
