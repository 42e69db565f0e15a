import { expect, test } from 'vitest';
import { err, ok } from '../../src/base/result.js';
import { NO_USAGE } from '../../src/core/run/usage.js';
import { pathsFor } from '../../src/engine/storage/paths.js';
import { RemoteRunner } from '../../src/remote/fleet/remote-runner.js';
import { createProject } from '../support/project.js';

/** The outcome of each attempt, when every job comes back as `delivery`. */
function outcomesOf(delivery) {
  const { root, env } = createProject();
  const context = {
    repository: {},
    paths: pathsFor(`${root}/.git`, env),
    settings: { limits: { logBytes: 1000 } },
    recorder: { record: () => {} },
    activity: new Map(),
  };
  const runner = new RemoteRunner(context, { reclaim: (_job, take) => take(delivery) }, new Map());
  return async (item, phase = 'agent') =>
    (await runner.recover({ id: 1, item, phase, host: 'box', usage: NO_USAGE })).outcome;
}

test('an item whose work is lost again and again is charged for it, unless no agent had started', async () => {
  const lose = outcomesOf(err('the file is too large'));
  for (const phase of ['setup', 'agent', 'checks', 'agent', 'setup'])
    expect((await lose('a', phase)).kind).toBe('interrupted');
  expect(await lose('a')).toEqual({ kind: 'failed', reason: expect.stringContaining('too large') });
  expect((await lose('b')).kind).toBe('interrupted');
});

test("a host that cannot reach its agent's service does not hold off the fleet", async () => {
  const outcome = { kind: 'unavailable', reason: 'no connection' };
  const end = outcomesOf(ok({ outcome, events: [], usage: {}, slotWaitMs: 0, log: '' }));
  expect(await end('a')).toEqual({ kind: 'interrupted', reason: 'box did not finish it: no connection' });
});
