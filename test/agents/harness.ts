import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { AgentSession } from '../../src/agents/session.js';
import { startAgent } from '../../src/agents/start-agent.js';
import type { AgentEvent, AgentRequest } from '../../src/agents/types.js';
import type { Stop } from '../../src/core/attempts/stop-reason.js';
import { addUsage, NO_USAGE } from '../../src/core/run/usage.js';
import { openLauncher } from '../../src/process/launcher.js';

export type Trial = Pick<AgentRequest, 'spec'> &
  Partial<Omit<AgentRequest, 'limits'>> & {
    limits?: Partial<AgentRequest['limits']>;
    isolation?: 'auto' | 'off';
    onStdout?(chunk: Buffer): void;
    onSession?(session: AgentSession): void;
  };

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'agent-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function totalUsage(events: AgentEvent[]) {
  return events.flatMap((event) => (event.type === 'usage' ? [event.usage] : [])).reduce(addUsage, NO_USAGE);
}

/** Runs an agent through the real launcher, and collects all that it reports. */
export async function tryAgent({
  isolation = 'off',
  limits,
  onEvent,
  onStdout,
  onSession,
  ...fields
}: Trial) {
  const scratch = scratchFolder();
  const cwd = fields.cwd ?? join(scratch, 'work tree');
  const directory = join(scratch, 'launcher');
  for (const folder of [cwd, directory]) mkdirSync(folder, { recursive: true });
  const launcher = await openLauncher({
    directory,
    isolation,
    slots: { build: 1, test: 1 },
    heavy: {},
    slotHoldMs: 60_000,
    graceMs: 10_000,
    self: ['false'],
  });

  const events: AgentEvent[] = [];
  const stops: Stop[] = [];
  const session = startAgent({
    launcher: Object.assign(Object.create(launcher), {
      run: (job) =>
        launcher.run({
          ...job,
          onOutput(chunk, stream) {
            if (stream === 'stdout') onStdout?.(chunk);
            job.onOutput(chunk, stream);
          },
        }),
    }),
    role: 'worker',
    label: 'worker 1',
    cwd,
    prompt: 'Do the item.',
    scratch,
    env: { PATH: '/usr/bin:/bin' },
    mounts: [],
    signal: new AbortController().signal,
    fingerprint: async () => 'unchanged',
    ...fields,
    limits: {
      timeMs: 90_000,
      outputBytes: 2 ** 31,
      memoryBytes: 2 ** 33,
      processes: 500,
      commandMs: 60_000,
      afterResultMs: 60_000,
      repeats: 5,
      ...limits,
    },
    onEvent(event) {
      events.push(event);
      onEvent?.(event);
    },
    onStop: (stop) => stops.push(stop),
  });
  onSession?.(session);
  const result = await session.result;
  return { ...result, events, stops, cwd, usage: totalUsage(events) };
}
