import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';
import { linesOf } from '../containment-kit.js';

/** The agents' first run waits for a second, so that the cap is reached on a machine of any speed. */
const NPM = `#!/bin/sh
echo "start \${SUPERVISE_ITEM:+agent}" >> "$MARKS/tests"
until [ -z "$SUPERVISE_ITEM" ] || [ "$(grep -c 'start agent' "$MARKS/tests")" -ge 2 ]; do sleep 0.05; done
sleep 0.3
echo end >> "$MARKS/tests"`;

test('eight workers and the gates never run more tests at once than there are slots', async () => {
  const project = createProject({
    plan: planOf(...'abcdefgh'),
    agent: `npm test && ${WRITE_OWN_FILE}`,
    settings: { workers: 8, slots: { test: 2 }, gates: ['npm test'] },
  });
  writeFileSync(join(project.bin, 'npm'), NPM, { mode: 0o755 });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  const log = linesOf(project, 'tests');
  let running = 0;
  expect(Math.max(...log.map((line) => (line === 'end' ? --running : ++running)))).toBe(2);
  expect(log.filter((line) => line === 'start agent')).toHaveLength(8);
  expect(log.filter((line) => line === 'start ').length).toBeGreaterThan(1);
  expect(project.events('attempt-ended').some(({ slotWaitMs }) => slotWaitMs > 0)).toBe(true);
});
