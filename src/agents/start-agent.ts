import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Stop } from '../core/attempts/stop-reason.js';
import type { Exit, Job } from '../process/types.js';
import type { Invocation } from './adapter.js';
import { ADAPTERS } from './adapters.js';
import { startCommand } from './command.js';
import { runDialogue } from './dialogue.js';
import { Inbox } from './inbox.js';
import { inboxPath } from './inbox-command.js';
import { LineSplitter } from './lines.js';
import { OpenCalls } from './open-calls.js';

import { missingAgent } from './probe.js';
import type { AgentSession } from './session.js';
import type { AgentEvent, AgentRequest, AgentResult } from './types.js';
import { Watchdog } from './watchdog.js';

const COMMAND_NOT_FOUND = 127;

/** What one launch of an agent needs beyond the request. */
interface Launch {
  invocation: Invocation;
  inputFile: string;

  /** Aborting this stops the agent. */
  halt: AbortController;
}

/** Starts one agent in a new process with a fresh context. Throws if its launch cannot be prepared. */
export function startAgent(request: AgentRequest): AgentSession {
  const { spec, role, cwd, prompt } = request;
  const missing = missingAgent(spec, request.env);
  if (missing) {
    const error = { kind: 'missing', message: `${missing.problem} ${missing.remedy}` } as const;
    request.onEvent({ type: 'error', error });
    const exit: Exit = { how: 'exited', code: COMMAND_NOT_FOUND, slotWaitMs: 0 };
    return { result: Promise.resolve({ exit, message: '', error }), send: async () => false, cancel() {} };
  }

  const promptFile = join(request.scratch, `${role}-prompt.md`);
  writeFileSync(promptFile, prompt, { mode: 0o600 });
  const inbox = role === 'worker' ? new Inbox(inboxPath(request.scratch)) : undefined;
  const env = {
    ...request.env,
    ...(inbox && { SUPERVISE_INBOX: inbox.path }),
    PWD: cwd,
    SUPERVISE_ROLE: role,
    SUPERVISE_PROMPT_FILE: promptFile,
    SUPERVISE_ENDED_CALLS: join(request.scratch, 'ended-calls'),
  };
  const halt = new AbortController();
  const launch = (invocation: Invocation): Promise<AgentResult> => {
    const inputFile = invocation.input === undefined ? promptFile : join(request.scratch, `${role}-input.md`);
    if (invocation.input !== undefined) writeFileSync(inputFile, invocation.input, { mode: 0o600 });
    return runToResult({ invocation, inputFile, halt }, request);
  };
  const running =
    'acp' in spec
      ? import('./acp/acp.js').then(({ startAcp }) => launch(startAcp(spec, { ...request, env })))
      : launch(
          'command' in spec ? startCommand(spec, env) : ADAPTERS[spec.use].start(spec, { ...request, env }),
        );
  let isOver = false;
  const result = running.finally(() => {
    isOver = true;
  });
  return {
    result,
    async send(text) {
      if (!inbox || isOver) return false;
      const isTaken = inbox.add(text);
      await Promise.allSettled([result]);
      // Only a command itself knows whether it reads its inbox.
      return 'command' in spec || isTaken();
    },
    cancel: () => halt.abort(),
  };
}

async function runToResult(launch: Launch, request: AgentRequest): Promise<AgentResult> {
  const exit = await runToExit(launch, request);
  const { stop, hasRecovered, ...result } = launch.invocation.reader.finish(exit);
  if (exit.how !== 'exited') return { ...result, exit };
  if (!stop) return { ...result, exit: hasRecovered ? { ...exit, code: 0 } : exit };
  request.onStop(stop);
  return { ...result, exit: { how: 'stopped', stop, slotWaitMs: exit.slotWaitMs } };
}

async function runToExit(launch: Launch, request: AgentRequest): Promise<Exit> {
  const { invocation, inputFile, halt } = launch;
  let firstStop: Stop | undefined;
  const reportStop = (stop: Stop): void => {
    if (firstStop || halt.signal.aborted) return;
    firstStop = stop;
    request.onStop(stop);
  };
  // The watchdog and a dialogue may call from a timer, so a failure to report waits until the agent is gone.
  const errors: unknown[] = [];
  const haltOnError = (act: () => void): void => {
    try {
      act();
    } catch (error) {
      errors.push(error);
      halt.abort();
    }
  };
  const watchdog = new Watchdog(request, (stop) => {
    haltOnError(() => reportStop(stop));
    halt.abort();
  });
  const { reader, dialogue } = invocation;
  const calls = new OpenCalls(invocation, request);
  const report = (events: AgentEvent[]): boolean => {
    for (const event of events) {
      request.onEvent(event);
      watchdog.observe(event);
      calls.observe(event);

      if ('shouldStop' in event && event.shouldStop) halt.abort();
    }
    return events.length > 0;
  };
  const poll = (): boolean => report(reader.poll?.() ?? []);
  const splitterFor = (stream: 'stdout' | 'stderr'): LineSplitter =>
    new LineSplitter((line) => void report(reader.read(line, stream)), invocation.maxLineCharacters);
  const splitters = { stdout: splitterFor('stdout'), stderr: splitterFor('stderr') };
  const flush = (): void => {
    splitters.stdout.end();
    splitters.stderr.end();
  };
  const reportOrHalt = (events: AgentEvent[]): void => haltOnError(() => report(events));

  // Not AbortSignal.any: on Node 20 it leaks an entry in the long-lived signal for every attempt.
  const abort = (): void => halt.abort();
  request.signal.addEventListener('abort', abort);
  if (request.signal.aborted) abort();
  try {
    const job: Job = {
      label: request.label,
      command: invocation.command,
      cwd: request.cwd,
      env: invocation.env,
      input: { file: inputFile },
      mounts: request.mounts,
      limits: request.limits,
      commands: calls.rules,
      stopSignal: invocation.stopSignal,
      signal: halt.signal,
      onOutput: (chunk, stream) => splitters[stream].write(chunk),
      poll,
      onStop: reportStop,
    };
    const exit = await (dialogue
      ? runDialogue(request.launcher, job, dialogue, { report: reportOrHalt, flush })
      : request.launcher.run(job));
    flush();
    poll();
    if (errors.length > 0) throw errors[0];
    return firstStop ? { how: 'stopped', stop: firstStop, slotWaitMs: exit.slotWaitMs } : exit;
  } finally {
    watchdog.close();

    invocation.cleanUp?.();
    request.signal.removeEventListener('abort', abort);
  }
}
