import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';

test('the demo says that it is scripted, meets a failed gate and a conflict, and lands every item', async () => {
  const project = createProject();
  project.env.SUPERVISE_DEMO_PACE = '0';

  const { exitCode, stdout, all } = await project.supervise('demo');

  expect(exitCode, all).toBe(0);
  expect(stdout).toMatch(/^The demo uses a scripted agent/);
  expect(stdout).toMatch(/sent back: gate /);
  expect(stdout).toMatch(/sent back: conflicts with landed work/);
  expect(stdout).toMatch(/resolving its conflict/);
  expect(stdout).toContain('12 of 12 items landed');
  expect(project.has('.git/supervise')).toBe(false);
});
