import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { formatDuration, oneLine } from '../base/text.js';

/** With these and no terminal, git, its credential manager and ssh fail instead of prompting. */
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', SSH_ASKPASS_REQUIRE: 'never' };
/** A connection that ssh keeps open for later may hold the pipes long after git has gone. */
const DRAIN_MS = 1000;
const KILL_AFTER_MS = 500;
const WORKTREE_TRIES = 5;
const WORKTREE_PAUSE_MS = 200;
const NOISE =
  /^(hint:|To |error: failed to push|fatal: Could not read from remote|Please make sure|and the repository exists|remote:\s*$)/;

/** Asking where a ref is moves no data, so it gets less time than a fetch or a push. */
export const LS_REMOTE_TIMEOUT_MS = 30_000;
/** A fetch that brings the refs it names, and changes nothing else. */
export const MINIMAL_FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-prune',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
];

export interface CallOptions {
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
  signal?: AbortSignal;
  input?: string;
}

/** A failed call to a server. The message is one line, with no credentials in it. */
export class NetworkError extends Error {
  override readonly name = 'NetworkError';

  constructor(
    reason: string,
    /** Absent if the program did not end by itself. */
    readonly exitCode?: number,
    /** What the program printed on standard output. */
    readonly output = '',
  ) {
    super(oneLine(withoutCredentials(reason), 300));
  }
}

/**
 * Runs git against a server. A fetch fails if it reads the HEAD of a worktree that is being created, so that
 * failure is retried: holding `worktreeLock` instead would make every worker wait for the network.
 */
export async function runNetworkGit(args: string[], call: CallOptions): Promise<string> {
  for (let tries = 1; ; tries++) {
    try {
      return await runNetworkCommand('git', args, call);
    } catch (error) {
      const hitNewWorktree =
        error instanceof NetworkError && /worktrees\/\S+\/(HEAD|commondir)/.test(error.message);
      if (!hitNewWorktree || tries === WORKTREE_TRIES) throw error;
      await sleep(tries * WORKTREE_PAUSE_MS);
    }
  }
}

/** Runs a program that talks to a server, in a session of its own, and returns its output. */
export async function runNetworkCommand(file: string, args: string[], call: CallOptions): Promise<string> {
  const { cwd, env, timeoutMs, signal, input = '' } = call;
  if (signal?.aborted) throw new NetworkError('the run stopped first');
  const child = execa(file, args, {
    cwd,
    env: { ...env, ...NO_PROMPTS, LANGUAGE: 'en' },
    extendEnv: false,
    input,
    reject: false,
    detached: true,
  });
  let cutShort: string | undefined;
  let ending: Promise<void> | undefined;
  const cut = (reason: string): void => {
    cutShort ??= reason;
    ending ??= endGroup(child.pid);
  };
  const abort = (): void => cut('the run stopped first');
  const timers = [setTimeout(() => cut(`no answer in ${formatDuration(timeoutMs)}`), timeoutMs)];
  const closePipes = (): void => {
    for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
  };
  child.once('exit', () => timers.push(setTimeout(closePipes, DRAIN_MS)));
  signal?.addEventListener('abort', abort);

  const { exitCode, stdout, stderr, shortMessage } = await child;
  signal?.removeEventListener('abort', abort);
  for (const timer of timers) clearTimeout(timer);
  await ending;
  if (exitCode === 0) return stdout;
  if (cutShort !== undefined) throw new NetworkError(cutShort);
  throw new NetworkError(summarizeStderr(stderr) || (shortMessage ?? `${file} failed`), exitCode, stdout);
}

/** From the output of `ls-remote`, whose patterns also match the ends of longer names. */
export function listedCommit(listing: string, ref: string): string | undefined {
  return listing
    .split('\n')
    .map((line) => line.split('\t'))
    .find(([, name]) => name === ref)?.[0];
}

/** Strips a URL's user and query, which may hold a token. An ssh user stays: it is no secret, and the URL needs it. */
export function withoutCredentials(text: string): string {
  return text
    .replace(/(ssh:\/\/[\w.-]+@(?![^\s/]*@))|(:\/\/)[^\s/]*@/g, '$1$2')
    .replace(/(:\/\/[^\s?'"]*)\?[^\s'"]*/g, '$1');
}

/** Ends the whole group, since git leaves its ssh or https helper running. SIGTERM first lets git remove its locks. */
async function endGroup(pid: number | undefined): Promise<void> {
  if (pid === undefined) return;
  try {
    process.kill(-pid, 'SIGTERM');
    await sleep(KILL_AFTER_MS);
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has already exited.
  }
}

function summarizeStderr(stderr: string): string {
  return stderr
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !NOISE.test(line))
    .map((line) => line.replace(/^(fatal|error|remote): |^! \[.+?\] +\S+ -> \S+ (?=\()/, ''))
    .join(' ');
}
