import { expect, test } from 'vitest';
import { createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';
import { CLAUDE_ALONE, standInClaude } from '../../support/stand-in-claude.js';

function fleet(script: string, settings = {}, plan = planOf('a')) {
  const project = createProject({
    plan,
    settings: { ...CLAUDE_ALONE, limits: { attempts: 1 }, ...settings },
  });
  standInClaude(project, script);
  return project;
}

const launches = (project) => project.readMark('launches').trim().split('\n');

test('a usage limit pauses one agent with a countdown, while the others go on', async () => {
  const project = fleet(
    '[ "$model" = small ] && [ "$WHO" = quick ] && finish; first limit || finish; replay usage-limit; exit 1',
    {
      workers: 1,
      agents: {
        quick: { use: 'claude', model: 'small', env: { WHO: 'quick' } },
        own: { command: WRITE_OWN_FILE },
      },
    },
    planOf('a', { id: 'b', agent: 'quick' }, { id: 'c', agent: 'own' }),
  );
  const run = project.supervise();
  await project.waitForEvent('landed', ({ landing }) => landing.items.some(({ item }) => item === 'c'));
  const countdown = /claude is at its usage limit for another \d+:\d\d:\d\d/;
  expect((await project.supervise('status')).stdout).toMatch(countdown);
  expect(launches(project)).toEqual(['a default', 'b small']);

  await project.supervise('resume');
  expect(await run).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(countdown) });
  expect(project.landed()).toEqual(['b', 'c', 'a']);
});

test('the fallback takes over with the work so far', async () => {
  const project = fleet('[ "$model" = spare ] && finish; echo half > half.txt; replay usage-limit; exit 1', {
    fallback: { use: 'claude', model: 'spare' },
  });
  const { exitCode, stdout } = await project.supervise();
  expect(stdout).toContain('claude spare stands in');
  expect([exitCode, project.read('half.txt'), project.read('a.txt')]).toEqual([0, 'half\n', 'spare\n']);
});

test('an overload backs off, keeps the work and charges no attempt', async () => {
  const project = fleet('first busy || finish; echo half > half.txt; replay overloaded; exit 1', {
    limits: { attempts: 1, backoff: '50ms' },
  });
  const { exitCode, stdout } = await project.supervise();
  expect(stdout).toMatch(/Trying again in [5-7]\dms, with 2 workers/);
  expect(project.events('attempt-ended')[0].outcome.jitter).toBeGreaterThan(0);
  expect([exitCode, project.read('half.txt')]).toEqual([0, 'half\n']);
});

test('a stronger model follows a failed attempt', async () => {
  const project = fleet('[ "$model" = strong ] && finish; replay done', { escalate: 'strong', limits: {} });
  expect((await project.supervise()).exitCode).toBe(0);
  expect(launches(project)).toEqual(['a default', 'a strong']);
});
