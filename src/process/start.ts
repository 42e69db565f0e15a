import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { type Isolation, isolationPrefix } from './bubblewrap.js';
import { endingOf } from './ending.js';
import { withoutFolder } from './environment.js';
import { JobProcesses } from './job-processes.js';
import { ownersVariable } from './marks.js';
import { script } from './scripts.js';
import { sendSignal } from './sweep.js';
import type { Ending, Job } from './types.js';

/** What `sh` searches when no PATH is set. */
const DEFAULT_PATH = '/usr/local/bin:/usr/bin:/bin';

/** What all jobs of a launcher share. */
export interface LaunchContext {
  isolation: Isolation;
  slotsFolder: string;
  marksFolder: string;
  slotHoldMs: number;
  heavy: Record<string, string[]>;
  graceMs: number;
  shimsFor(path: string, cwd: string): string;
}

export interface StartedJob {
  processes: JobProcesses;
  stdout: Readable;
  stderr: Readable;
  /** For a job with a slot: a byte arrives here once the job holds the slot. */
  slotGranted: Readable | undefined;
  /** Settles when the process that we started exits. The job's other processes may live on. */
  ended: Promise<Ending>;
  kill(): Promise<void>;
}

/** Starts the command in a session of its own, under an expendable parent. Rejects if the system refuses. */
export async function startJob(job: Job, jobId: string, context: LaunchContext): Promise<StartedJob> {
  const cwd = resolve(job.cwd);
  const parent = script('job', `${context.marksFolder}/${jobId}`);
  const { input = { file: '/dev/null' } } = job;
  const [file = '', ...args] = [
    ...isolationPrefix(context.isolation, job.mounts, cwd),
    ...parent,
    'file' in input ? resolve(input.file) : '',
    context.slotsFolder,
    job.slot ?? '',
    ...job.command,
  ];
  const child = execa(file, args, {
    cwd,
    env: environmentFor(job, jobId, cwd, context),
    extendEnv: false,
    detached: true,
    buffer: false,
    reject: false,
    stdio: ['file' in input ? 'ignore' : 'pipe', 'pipe', 'pipe', job.slot === undefined ? 'ignore' : 'pipe'],
  });
  const { pid } = child;
  if (pid === undefined) throw new Error((await child).originalMessage);
  // A job may exit without reading its input. execa ignores the broken pipe, and the stream is unpiped.
  if ('stream' in input && child.stdin) input.stream.pipe(child.stdin);

  const processes = new JobProcesses(jobId, pid, parent.join(' '));
  let running = true;
  // Not execa's promise: that waits for the pipes too, which a descendant may hold.
  const ended = new Promise<Ending>((settle) => {
    child.once('exit', (code, signal) => {
      running = false;
      processes.leaderEnded();
      settle(endingOf(code, signal));
    });
  });
  const kill = (): Promise<void> => {
    // Until we have reaped the leader, its pid cannot pass to another. This works even when no scan does.
    if (running) sendSignal(-pid, 'SIGKILL');
    return processes.kill();
  };
  return {
    processes,
    stdout: child.stdout,
    stderr: child.stderr,
    slotGranted: child.stdio[3] ?? undefined,
    ended,
    kill,
  };
}

function environmentFor(
  job: Job,
  jobId: string,
  cwd: string,
  context: LaunchContext,
): Record<string, string> {
  const {
    SUPERVISE_SLOT: _enclosingSlot,
    SUPERVISE_SHIMS: enclosingShims,
    PATH = DEFAULT_PATH,
    ...env
  } = job.env;
  const path = enclosingShims ? withoutFolder(PATH, enclosingShims) : PATH;
  const shims = context.shimsFor(path, cwd);
  return {
    ...env,
    PATH: path === '' ? shims : `${shims}:${path}`,
    PWD: cwd,
    SUPERVISE_OWNERS: ownersVariable(jobId, env),
    SUPERVISE_SHIMS: shims,
    SUPERVISE_SLOTS: context.slotsFolder,
    // For an agent's pre-tool hook, which cannot afford to read the settings.
    SUPERVISE_HEAVY: JSON.stringify(context.heavy),
  };
}
