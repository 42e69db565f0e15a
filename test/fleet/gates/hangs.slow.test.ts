import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';

const RETRY_FOR_EVER = 'while :; do echo "$(date +%T) waiting for the server"; sleep 0.1; done';

test("a hung gate, verify or agent's test is ended long before the gate's time-out", async () => {
  const project = createProject({
    plan: planOf('breaks', { id: 'stuck', verify: 'sh hang.sh' }, 'tests'),
    agent: `[ "$SUPERVISE_ITEM" != tests ] || npm test 2>heard; ${WRITE_OWN_FILE}`,
    files: { 'hang.sh': RETRY_FOR_EVER },
    settings: {
      gates: ['[ ! -e breaks.txt ] || sh hang.sh'],
      limits: { attempts: 1, commandTime: '1s' },
    },
  });
  writeFileSync(join(project.bin, 'npm'), `#!/bin/sh\n${RETRY_FOR_EVER}\n`, { mode: 0o755 });

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.landed()], all).toEqual([3, ['tests']]);
  expect(project.read('heard')).toContain('held a test slot for too long');
  const reasons = (await project.status()).items.flatMap(({ state, reason }) =>
    state === 'parked' ? reason : [],
  );
  expect(reasons).toEqual([expect.stringContaining('seemed hung'), expect.stringContaining('seemed hung')]);
});

test('a suite that is always slow and quiet passes as a gate, as verify and for an agent', async () => {
  const project = createProject({
    plan: planOf({ id: 'a', verify: 'npm test' }),
    agent: `npm test && ${WRITE_OWN_FILE}`,
    settings: { gates: ['npm test'], limits: { attempts: 1, commandTime: '100ms' } },
  });
  writeFileSync(join(project.bin, 'npm'), '#!/bin/sh\nsleep 1.5\n', { mode: 0o755 });

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.landed()], all).toEqual([0, ['a']]);
  expect(project.events('gate-ended').filter(({ result }) => result.verdict === 'red')).toEqual([]);
});
