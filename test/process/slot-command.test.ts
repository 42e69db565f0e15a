import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { UserError } from '../../src/base/user-error.js';
import { prepareSlots, runUnderSlot } from '../../src/process/slot-command.js';
import { openBench } from './harness.js';

beforeEach(() => {
  for (const name of ['SUPERVISE_SLOTS', 'SUPERVISE_SLOT']) vi.stubEnv(name, undefined);
});
afterEach(() => void vi.unstubAllEnvs());

test('runs a command under a slot, and reports its end as a shell would', async () => {
  const directory = join((await openBench()).root, 'by hand');
  prepareSlots(directory, { e2e: 1 });
  const run = (...command) => runUnderSlot({ directory, name: 'e2e', command });
  expect(await run('sh', '-c', 'case $SUPERVISE_SLOT in e2e:*) exit 5; esac')).toBe(5);
  expect(await run('sh', '-c', 'kill $$')).toBe(143);
  await expect(run()).rejects.toThrow(UserError);
  prepareSlots(directory, { test: 1 });
  await expect(run('true')).rejects.toThrow('There is no slot named "e2e".');
});

test('inside a job, uses that job’s slots', async () => {
  const { run, root } = await openBench();
  vi.stubEnv('SUPERVISE_SLOTS', (await run('printf %s "$SUPERVISE_SLOTS"')).stdout);
  expect(await runUnderSlot({ directory: join(root, 'elsewhere'), name: 'build', command: ['true'] })).toBe(
    0,
  );
});
