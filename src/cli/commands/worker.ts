import { existsSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { oneLine, plural } from '../../base/text.js';
import { checked, checkFlags } from '../../config/flags.js';
import { gitRemote, temporalAddress } from '../../config/remote.js';
import { count, scalar } from '../../config/values.js';
import { MAX_WORKERS } from '../../core/run/commands.js';
import { explainDiskFull } from '../../engine/storage/disk.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { describeSleepRisk, keepAwake } from '../../process/keep-awake.js';
import type { HostOptions } from '../../remote/host/options.js';
import { serveAsHost } from '../../remote/host/serve.js';
import { hostNameSchema } from '../../remote/protocol.js';
import { EXIT } from '../exit-codes.js';
import { SELF } from '../self.js';
import { abortOnStopSignal } from '../terminal/signals.js';

export interface WorkerFlags {
  temporal: string;
  repo: string;
  workers: string;
  slot?: string[];
  name?: string;
  agent?: string;
  agentCommand?: string;
  copyFrom?: string;
  ports?: string;
}

const hostName = scalar(
  'a name of up to 40 letters, digits, dots and dashes',
  (typed) => hostNameSchema.safeParse(typed).data,
);

const slotSize = scalar('a slot and its size, such as test=2', (typed): [string, number] | undefined => {
  const [, name, size] = /^([A-Za-z][\w-]*)=([1-9]\d{0,2})$/.exec(typed) ?? [];
  return name && Number(size) <= MAX_WORKERS ? [name, Number(size)] : undefined;
});

const folder = scalar('a folder', (typed) =>
  statSync(typed, { throwIfNoEntry: false })?.isDirectory() ? resolve(typed) : undefined,
);

export async function worker(flags: WorkerFlags): Promise<number> {
  const options = hostOptionsOf(flags);
  const ending = abortOnStopSignal();
  options.say(`Lending ${plural(options.workers, 'worker')} as ${options.name}, through ${options.address}`);
  const wakeLock = keepAwake(options.env);
  for (const trouble of [wakeLock.refusal, wakeLock.lost])
    void trouble.then((reason) => reason && options.say(`Warning: ${describeSleepRisk(reason)}`));
  try {
    await serveAsHost(options, ending);
  } catch (error) {
    throw explainDiskFull(error);
  } finally {
    wakeLock.release();
  }
  options.say('Stopped');
  return EXIT.interrupted;
}

function hostOptionsOf(flags: WorkerFlags): HostOptions {
  const repo = checked('--repo', gitRemote, flags.repo);
  return {
    address: checked('--temporal', temporalAddress, flags.temporal),
    repo: existsSync(repo) ? resolve(repo) : repo,
    name:
      checked('--name', hostName.optional(), flags.name) ??
      hostNameSchema.catch('host').parse(hostname().split('.')[0]?.slice(0, 40)),
    workers: checked('--workers', count(0, MAX_WORKERS), flags.workers),
    slots: Object.fromEntries((flags.slot ?? []).map((typed) => checked('--slot', slotSize, typed))),
    agent: checkFlags({ agent: flags.agent, agentCommand: flags.agentCommand }).agent,
    copyFrom: checked('--copy-from', folder.optional(), flags.copyFrom),
    ports: checked('--ports', count(1024, 65_000).optional(), flags.ports),
    env: inheritedEnvironment(),
    self: SELF,
    say: (text) => console.log(`${new Date().toTimeString().slice(0, 8)} ${oneLine(text, 400)}`),
  };
}
