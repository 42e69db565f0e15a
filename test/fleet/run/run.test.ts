import { expect, test } from 'vitest';
import { awaitMark, createProject, planOf } from '../../support/project.js';

test('takes a plan to one commit an item, ticks it, and leaves the checkout clean', async () => {
  const plan = planOf('a', { id: 'b', after: 'c' }, 'c');
  const project = createProject({ plan });

  const { exitCode, all } = await project.supervise('--workers', '2');

  expect(exitCode, all).toBe(0);
  expect(project.landed().toSorted()).toEqual(['a', 'b', 'c']);
  expect(project.landed().filter((id) => id !== 'a')).toEqual(['c', 'b']);
  expect(project.git('rev-list', '--count', 'main')).toBe('4');
  expect(project.read('plans/plan.md')).toBe(plan.replaceAll('[ ]', '[x]'));
  expect(project.git('status', '--porcelain')).toBe('');
  expect(await project.status()).toMatchObject({ state: 'achieved' });
});

test('a dry run shows the plan where no agent is installed', async () => {
  const project = createProject({ settings: { agent: 'claude' } });
  const { exitCode, all } = await project.supervise('--dry-run');
  expect(exitCode, all).toBe(0);
  expect(all).toContain('a: Do a');
});

test('a run on another branch does not call the work that landed on the first one lost', async () => {
  const project = createProject();
  project.git('branch', 'other');
  await project.supervise();
  project.git('switch', 'other');
  const { exitCode, all } = await project.supervise();
  expect(exitCode, all).toBe(0);
  expect(all).not.toContain('never reached');
});

test('scale refuses a word as it does any other wrong count', async () => {
  const project = createProject({ agent: awaitMark('never') });
  project.supervise();
  await project.waitForEvent('agent-started');
  const { exitCode, stderr } = await project.supervise('scale', 'many');
  expect(exitCode).toBe(2);
  expect(stderr).toContain('from 1 to 256 workers');
});

test('an achieved goal.until is not tried again until the target moves', async () => {
  const project = createProject({ settings: { goal: { until: 'test -e a.txt' } } });
  await project.supervise();

  expect((await project.supervise()).stdout).toContain('Nothing to do');
  project.git('rm', '--quiet', 'a.txt');
  project.git('commit', '--quiet', '--message', 'Drop it');
  expect((await project.supervise()).exitCode).toBe(3);
});
