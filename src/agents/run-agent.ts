import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Stop } from '../core/attempts/stop-reason.js';
import type { Exit } from '../process/types.js';
import type { Invocation } from './adapter.js';
import { ADAPTERS } from './adapters.js';
import { startCommand } from './command.js';
import { LineSplitter } from './lines.js';
import { missingAgent } from './probe.js';
import type { AgentEvent, AgentRequest, AgentResult } from './types.js';
import { Watchdog } from './watchdog.js';

const COMMAND_NOT_FOUND = 127;

/** Runs one agent in a new process with a fresh context. Settles once it and all that it started are gone. */
export async function runAgent(request: AgentRequest): Promise<AgentResult> {
  const { spec, role, cwd } = request;
  const missing = missingAgent(spec, request.env);
  if (missing) {
    const trouble = { kind: 'missing', message: `${missing.problem} ${missing.remedy}` } as const;
    request.onEvent({ type: 'error', trouble });
    return { exit: { how: 'exited', code: COMMAND_NOT_FOUND, slotWaitMs: 0 }, message: '', trouble };
  }

  const promptFile = join(request.scratch, `${role}-prompt.md`);
  await writeFile(promptFile, request.prompt, { mode: 0o600 });
  const env = { ...request.env, PWD: cwd, SUPERVISE_ROLE: role, SUPERVISE_PROMPT_FILE: promptFile };
  const invocation =
    'command' in spec ? startCommand(spec, env) : ADAPTERS[spec.use].start(spec, { ...request, env });

  const exit = await launch(invocation, promptFile, request);
  const { stop, hasRecovered, ...result } = invocation.reader.finish(exit);
  if (exit.how !== 'exited') return { ...result, exit };
  if (!stop) return { ...result, exit: hasRecovered ? { ...exit, code: 0 } : exit };
  request.onStop(stop);
  return { ...result, exit: { how: 'stopped', stop, slotWaitMs: exit.slotWaitMs } };
}

async function launch(invocation: Invocation, promptFile: string, request: AgentRequest): Promise<Exit> {
  const halt = new AbortController();
  let firstStop: Stop | undefined;
  const reportStop = (stop: Stop): void => {
    if (firstStop || halt.signal.aborted) return;
    firstStop = stop;
    request.onStop(stop);
  };
  // The watchdog may call from a timer, so a failure to report waits until the agent is gone.
  const errors: unknown[] = [];
  const watchdog = new Watchdog(request, (stop) => {
    try {
      reportStop(stop);
    } catch (error) {
      errors.push(error);
    }
    halt.abort();
  });
  const { reader } = invocation;
  const report = (events: AgentEvent[]): boolean => {
    for (const event of events) {
      request.onEvent(event);
      watchdog.observe(event);
      if ('isHopeless' in event && event.isHopeless) halt.abort();
    }
    return events.length > 0;
  };
  const poll = (): boolean => report(reader.poll?.() ?? []);
  const splitterFor = (stream: 'stdout' | 'stderr'): LineSplitter =>
    new LineSplitter((line) => report(reader.read(line, stream)));
  const splitters = { stdout: splitterFor('stdout'), stderr: splitterFor('stderr') };

  // Not AbortSignal.any: on Node 20 it leaks an entry in the long-lived signal for every attempt.
  const abort = (): void => halt.abort();
  request.signal.addEventListener('abort', abort);
  if (request.signal.aborted) abort();
  try {
    const exit = await request.launcher.run({
      label: request.label,
      command: invocation.command,
      cwd: request.cwd,
      env: invocation.env,
      inputFile: promptFile,
      mounts: request.mounts,
      limits: request.limits,
      stopSignal: invocation.stopSignal,
      signal: halt.signal,
      onOutput: (chunk, stream) => splitters[stream].write(chunk),
      poll,
      onStop: reportStop,
    });
    splitters.stdout.end();
    splitters.stderr.end();
    poll();
    if (errors.length > 0) throw errors[0];
    return firstStop ? { how: 'stopped', stop: firstStop, slotWaitMs: exit.slotWaitMs } : exit;
  } finally {
    watchdog.close();
    invocation.cleanUp?.();
    request.signal.removeEventListener('abort', abort);
  }
}
