import { expect, test } from 'vitest';
import {
  answer,
  awaitMark,
  createProject,
  leaveMark,
  planOf,
  WRITE_OWN_FILE,
} from '../../support/project.js';
import { atFirst, COUNT_LAUNCH, HANG, linesOf, savedFiles, setLimits } from '../containment-kit.js';

const SPEND = answer({ usage: { inputTokens: 60, costUsd: 0.6 } });

test.each([
  ['tokens', 100, 1000],
  ['cost', 1, 10],
])(
  'at the limit on %s, finished work lands, the rest is saved, and a higher limit continues',
  async (name, low, high) => {
    const project = createProject({
      plan: planOf(
        { id: 'finished', verify: `${leaveMark('verifying')}; ${awaitMark('go')}` },
        'running',
        'unstarted',
      ),
      agent: `${COUNT_LAUNCH}; ${atFirst({
        finished: SPEND,
        running: `touch half.txt; ${awaitMark('verifying')}; ${SPEND}; ${HANG}`,
      })}; ${WRITE_OWN_FILE}`,
      settings: { workers: 2, limits: { [name]: low } },
    });

    const run = project.supervise();
    await project.waitForEvent('run-ending');
    project.mark('go');
    const { exitCode, all } = await run;

    expect(exitCode, all).toBe(4);
    expect(all).toContain(`limits.${name}`);
    expect(project.landed()).toEqual(['finished']);
    expect(savedFiles(project)).toContain('half.txt');

    expect((await project.supervise()).exitCode).toBe(4);
    expect(linesOf(project, 'launches').sort()).toEqual(['finished', 'running']);

    setLimits(project, { [name]: high });
    expect((await project.supervise()).exitCode).toBe(0);
    expect(project.has('half.txt')).toBe(true);
    expect(await project.status()).toMatchObject({ usage: { inputTokens: 120, costUsd: 1.2 } });
  },
);

test('the limit on attempts counts across restarts, and an unreported cost is never $0', async () => {
  const project = createProject({
    plan: planOf('a', 'b', 'c'),
    agent: `${answer({ usage: { inputTokens: 60 } })}; ${WRITE_OWN_FILE}`,
    settings: { limits: { runAttempts: 1 } },
  });

  const { exitCode, all } = await project.supervise();
  expect(exitCode, all).toBe(4);
  expect(all).toContain('cost unknown');
  expect(all).not.toMatch(/\$0(?!\.\d*[1-9])/);
  expect(project.landed()).toEqual(['a']);

  setLimits(project, { runAttempts: 2 });
  expect((await project.supervise()).exitCode).toBe(4);
  expect(project.landed()).toEqual(['a', 'b']);
});

test('the limit on time counts across restarts, and a cost from prices is called an estimate', async () => {
  const command = `${answer({ usage: { inputTokens: 1_000_000 } })}; ${WRITE_OWN_FILE}; ${awaitMark('go')}`;
  const project = createProject({
    settings: { agent: { command, prices: { input: 3, output: 15 } }, limits: { runTime: '1s' } },
  });

  expect((await project.supervise()).exitCode).toBe(4);
  expect(await project.status()).toMatchObject({ state: 'budget-limited' });
  const started = project.events('attempt-started');
  project.mark('go');
  expect((await project.supervise()).exitCode).toBe(4);
  expect(project.events('attempt-started')).toEqual(started);

  setLimits(project, { runTime: '1h' });
  const { exitCode, all } = await project.supervise();
  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/\$[36]\.00 \(estimate\)/);
});
