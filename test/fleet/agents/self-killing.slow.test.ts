import { expect, test } from 'vitest';
import { createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';
import { atFirst, HANG, jobProcesses, KEEP_PROMPT, outcomesOf } from '../containment-kit.js';

test.each(['auto', 'off'])(
  'agents that kill their parent or their group end one attempt each (isolation %s)',
  async (isolation) => {
    const kills = { parent: `kill -s KILL $PPID; ${HANG}`, group: `kill -s KILL 0; ${HANG}` };
    const project = createProject({
      plan: planOf('parent', 'group', 'bystander'),
      agent: `${KEEP_PROMPT}; ${atFirst(kills)}; ${WRITE_OWN_FILE}`,
      settings: { isolation, limits: { backoff: '300ms' } },
    });

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect(project.landed().sort()).toEqual(['bystander', 'group', 'parent']);
    expect(outcomesOf(project, 'bystander')).toEqual([{ kind: 'done' }]);
    const sign = /^- (.{30})/m.exec(project.read('plans/SIGNS.md'))?.[1];
    expect(sign).toBeDefined();
    for (const id of Object.keys(kills)) {
      expect(outcomesOf(project, id)).toMatchObject([
        { kind: 'signalled', reason: expect.stringContaining('SIGKILL') },
        { kind: 'done' },
      ]);
      expect(project.readMark(`prompt-${id}-2`)).toContain(sign);
      const [death] = project.events('attempt-ended').filter(({ item }) => item === id);
      const [, restart] = project.events('attempt-started').filter(({ item }) => item === id);
      expect(restart.at - death.at).toBeGreaterThanOrEqual(300);
    }
    expect(jobProcesses(project)).toEqual([]);
  },
);

test('an item that keeps dying is parked, and the rest land', async () => {
  const project = createProject({
    plan: planOf('doomed', 'fine'),
    agent: `[ $SUPERVISE_ITEM = fine ] || kill $$; ${WRITE_OWN_FILE}`,
    settings: { limits: { backoff: '10ms', signalDeaths: 2 } },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(3);
  expect(project.events('item-parked')).toMatchObject([{ item: 'doomed', kind: 'signals' }]);
  expect(outcomesOf(project, 'doomed')).toHaveLength(2);
  expect(project.landed()).toEqual(['fine']);
});

test('too many deaths across the fleet end a run that has no terminal', async () => {
  const project = createProject({
    plan: planOf('a', 'b', 'c', 'd', 'e'),
    agent: 'kill $$',
    settings: { workers: 1, limits: { fleetSignalDeaths: 3 } },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(3);
  expect(all).toContain('3 agents were killed by signals');
  expect(project.events('attempt-started')).toHaveLength(3);
});
