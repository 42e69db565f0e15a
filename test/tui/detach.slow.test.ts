import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identify } from '../../src/process/identity.js';
import { planOf, waitFor } from '../support/project.js';
import { agent, engineOf, keeperOf, killEngine } from './background.js';
import { backgroundProject } from './tmux.js';

test('--detach checks in the foreground, and stop ends both processes', async () => {
  const project = backgroundProject({ agent });
  expect(await project.supervise('--detach', '--workers', 'many')).toMatchObject({ exitCode: 2 });
  expect(await project.supervise('attach')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no run is alive'),
  });

  const { exitCode, stdout } = await project.supervise('--detach');
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(/billing.*isolation.*limits.*supervise attach/s),
  ]);
  const pids = [engineOf(project).pid, keeperOf(project).pid];
  expect(await project.supervise('--detach')).toMatchObject({ exitCode: 2 });

  await project.supervise('stop');
  expect(project.events().at(-1)).toMatchObject({ type: 'run-ended', end: { state: 'stopped' } });
  await waitFor('both to be gone', () => pids.every((pid) => identify(pid) === undefined));
});

test('a fault that only the engine meets reaches the person', async () => {
  const project = backgroundProject({ files: { blocker: '' } });
  project.env.XDG_STATE_HOME = join(project.root, 'blocker');
  const [foreground, detached] = [await project.supervise('--plain'), await project.supervise('--detach')];
  expect(detached.exitCode).not.toBe(0);
  expect(detached.exitCode).toBe(foreground.exitCode);
  expect(detached.stderr).toContain('blocker');
  expect(keeperOf(project)).toBeUndefined();
});

test('without a terminal, attach follows even a plain run to its end', async () => {
  const project = backgroundProject({ agent, plan: planOf('a', 'b') });
  project.supervise('--plain');
  await project.waitForEvent('agent-started');
  const follower = project.supervise('attach');
  follower.stdout.once('data', () => project.mark('go'));
  expect(await follower).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/\[2\/2\] Landed.*Achieved/s),
  });
});

test('an engine that keeps dying is given up on', async () => {
  const project = backgroundProject({ agent });
  await project.supervise('--detach');
  await project.supervise('pause');
  const follower = project.supervise('attach');
  await new Promise((resolve) => follower.stdout.once('data', resolve));
  for (let death = 1; death < 5; death++) await killEngine(project);
  process.kill(engineOf(project).pid, 'SIGKILL');
  expect(await follower).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('died 5 times') });
  expect(project.read('.git/supervise/logs/engine.log')).toContain('killed by SIGKILL');
  // Ends the agent that the last engine left.
  await project.supervise('clean', '--yes');
});
