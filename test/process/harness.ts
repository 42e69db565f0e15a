import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { probeIsolation } from '../../src/process/bubblewrap.js';
import { openLauncher } from '../../src/process/launcher.js';
import { scan } from '../../src/process/table/scan.js';
import type { Job, LauncherOptions } from '../../src/process/types.js';

export const hasNamespaces = (await probeIsolation('auto')).level === 'namespace';
export const LEVELS: LauncherOptions['isolation'][] = hasNamespaces ? ['off', 'auto'] : ['off'];
export const LIMITS = { timeMs: 100_000, outputBytes: 2 ** 30, memoryBytes: 2 ** 33, processes: 500 };
export const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

export const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 20 });
/** A shell line that waits for a file. */
export const awaitFile = (name) => `until [ -e ${name} ]; do sleep 0.02; done`;

/** A launcher in a scratch folder with an awkward name. Its jobs are ended with the test. */
export async function openBench(options: Partial<LauncherOptions> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), `it's a "$job" `)));
  const [cwd, bin, directory] = ['work', 'bin', 'state'].map((name) => join(root, name));
  for (const folder of [cwd, bin]) mkdirSync(folder);
  const jobs = [];
  onTestFinished(async () => {
    for (const job of jobs) job.abort();
    await Promise.allSettled(jobs.map((job) => job.exit));
    rmSync(root, { recursive: true, force: true });
  });
  const launcher = await openLauncher({
    directory,
    isolation: 'off',
    slots: { build: 1, test: 1 },
    heavy: {},
    slotHoldMs: 100_000,
    graceMs: 300,
    self: ['/bin/echo', 'self'],
    ...options,
  });

  function start(
    line: string,
    { limits, env, ...rest }: Omit<Partial<Job>, 'limits'> & { limits?: object } = {},
  ) {
    const controller = new AbortController();
    const output = { stdout: '', stderr: '' };
    const exit = launcher.run({
      label: 'job',
      command: ['/bin/sh', '-c', line],
      cwd,
      env: { PATH: `${bin}:${SYSTEM_PATH}`, HOME: root, ...env },
      mounts: [],
      limits: { ...LIMITS, ...limits },
      signal: controller.signal,
      onOutput: (chunk, stream) => {
        output[stream] += chunk;
      },
      ...rest,
    });
    const job = { exit, output, abort: () => controller.abort() };
    jobs.push(job);
    return job;
  }

  function install(name: string, body: string, folder = bin) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`);
    chmodSync(join(folder, name), 0o755);
  }

  // A `sleep` of this length belongs to this test alone.
  const token = `100.${randomBytes(6).readUIntBE(0, 6)}`;
  return {
    ...{ root, cwd, bin, directory, launcher, start, install, token },
    async run(...args: Parameters<typeof start>) {
      const job = start(...args);
      return { ...(await job.exit), ...job.output };
    },
    sleepers: async () =>
      (await scan()).all.filter(
        (info) => info.commandLine().endsWith(`sleep ${token}`) && !info.commandLine().includes(' -c '),
      ),
    has: (name) => existsSync(join(cwd, name)),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    touch: (name) => writeFileSync(join(cwd, name), ''),
    use: (name = 'test') => launcher.slots().find((slot) => slot.name === name),
  };
}
