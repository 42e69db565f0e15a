import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** Runs `use` beside the services, as a person would start them. A service that is never ready is the failure. */
export async function besideServices(services, { scratch, options }, use) {
  const started = [];
  try {
    for (const { run, ready, stop = 'true', timeoutMs } of services) {
      const env = { ...options.env, SUPERVISE_SERVICE_DIR: mkdtempSync(join(scratch, 'service-')) };
      const sh = (line, more) => execa('sh', ['-c', line], { ...options, env, reject: false, ...more });
      // The `sleep` keeps the group's id ours until it is ended.
      const server = sh(`(${run}\n); sleep 86400`, {
        detached: true,
        stdout: 'ignore',
        stderr: 'ignore',
        all: false,
      });
      started.push(async () => {
        process.kill(-server.pid, 'SIGTERM');
        await server;
        if (ready) await sh(`while ${ready}\ndo sleep 0.1; done`, { timeout: 10_000 });
        await sh(stop);
      });
      const { failed, all } = await sh(`until ${ready ?? 'true'}\ndo sleep 0.1; done`, {
        timeout: timeoutMs,
      });
      if (failed) return { line: run, output: all.slice(-2000) };
    }
    return await use();
  } finally {
    for (const end of started.toReversed()) await end();
  }
}
