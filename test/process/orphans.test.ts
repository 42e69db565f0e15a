import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { shellQuote } from '../../src/base/text.js';
import { endOrphans } from '../../src/process/orphans.js';
import { hasNamespaces, LEVELS, LIMITS, openBench, SYSTEM_PATH, until } from './harness.js';

/** A supervisor in a process of its own, from the build, with one job. */
function supervisor(directory, isolation, line) {
  const built = (name) => JSON.stringify(new URL(`../../dist/process/${name}.js`, import.meta.url));
  const options = {
    directory,
    isolation,
    slots: { test: 1 },
    heavy: {},
    slotHoldMs: 1e5,
    graceMs: 100,
    self: ['true'],
  };
  const job = { label: 'job', command: ['sh', '-c', line], cwd: '/', mounts: [], limits: LIMITS };
  const program = `
    import { openLauncher } from ${built('launcher')};
    import { inheritedEnvironment } from ${built('environment')};
    const launcher = await openLauncher(JSON.parse(process.argv[1]));
    const { signal } = new AbortController();
    await launcher.run({ ...JSON.parse(process.argv[2]), env: inheritedEnvironment(), signal, onOutput() {} });`;
  return [
    process.execPath,
    '--input-type=module',
    '-e',
    program,
    JSON.stringify(options),
    JSON.stringify(job),
  ];
}

async function killedSupervisor(isolation) {
  const bench = await openBench();
  const directory = join(bench.root, 'earlier');
  const sleep = `sleep ${bench.token}`;
  const [file, ...args] = supervisor(
    directory,
    isolation,
    `(setsid ${sleep} &); (env -i ${sleep} &); ${sleep}`,
  );
  const child = execa(file, args, { env: { PATH: SYSTEM_PATH }, extendEnv: false, reject: false });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await endOrphans(directory);
  });
  await until(async () => (await bench.sleepers()).length >= 3);
  child.kill('SIGKILL');
  await child;
  return { ...bench, directory };
}

test('ends the jobs of a killed supervisor, and those of no other', async () => {
  const { directory, sleepers } = await killedSupervisor('off');
  const other = await openBench();
  other.start(`sleep ${other.token}`);
  await until(async () => (await other.sleepers()).length === 1);
  expect(await sleepers()).toHaveLength(3);

  expect(await endOrphans(directory)).toBeGreaterThanOrEqual(3);
  expect(await sleepers()).toEqual([]);
  expect(await other.sleepers()).toHaveLength(1);
  expect(await endOrphans(directory)).toBe(0);
  expect(await endOrphans(join(directory, 'never used'))).toBe(0);
});

test.runIf(hasNamespaces)('a namespace ends with its supervisor', async () => {
  const { sleepers } = await killedSupervisor('auto');
  await expect.poll(sleepers, { timeout: 60_000 }).toEqual([]);
});

test.each(LEVELS)(
  'a supervisor works inside a gate, which sweeps its jobs (isolation %s)',
  async (isolation) => {
    const { root, start, token, sleepers } = await openBench({ isolation });
    const inner = supervisor(
      join(root, 'inner'),
      isolation,
      `(setsid sleep ${token} &); supervise slot test -- sleep ${token}`,
    );
    const gate = start(inner.map(shellQuote).join(' '), { slot: 'test', stopSignal: 'SIGKILL' });
    await until(
      async () => (await sleepers()).filter((info) => info.commandLine().startsWith('sleep')).length === 2,
    );
    gate.abort();
    await gate.exit;
    expect(await sleepers()).toEqual([]);
  },
);
