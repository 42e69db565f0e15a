import { spawn } from 'node:child_process';

export interface GitReadOptions {
  cwd: string;
  env: Record<string, string>;
  /** On the clock of `steadyEpochMs`. */
  gitDeadlineMs: number;
}

/** The same on every thread, and unmoved when the machine's clock is set. */
export function steadyEpochMs(): number {
  return performance.timeOrigin + performance.now();
}

export const MAX_OUTPUT_MB = 128;
const MAX_STDERR_CHARACTERS = 2000;

/** Neither a replaced object nor a setting may change what the audit sees. GIT_DIFF_OPTS would cut the context. */
export const RAW_DIFF_ENV = { GIT_NO_REPLACE_OBJECTS: '1', GIT_DIFF_OPTS: '' };

export class GitTimeoutError extends Error {}

/** Git's output, or its start. Bare `spawn`, because loading execa would double a thread's start-up. */
export function readGit(
  { cwd, env, gitDeadlineMs }: GitReadOptions,
  args: string[],
  input = '',
  successCodes = [0],
): Promise<{ output: Buffer; isCutShort: boolean }> {
  return new Promise((resolve, reject) => {
    const git = spawn('git', args, {
      cwd,
      env: { ...env, ...RAW_DIFF_ENV },
      detached: true,
    });
    const timer = setTimeout(
      () => {
        git.kill('SIGKILL');
        reject(new GitTimeoutError());
      },
      Math.max(0, gitDeadlineMs - steadyEpochMs()),
    );
    const chunks: Buffer[] = [];
    let roomBytes = MAX_OUTPUT_MB * 2 ** 20;
    let stderr = '';
    git.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      roomBytes -= chunk.length;
      if (roomBytes < 0) git.kill('SIGKILL');
    });
    git.stderr.on('data', (chunk: Buffer) => {
      stderr = `${stderr}${chunk}`.slice(0, MAX_STDERR_CHARACTERS);
    });
    // If git exits before it has read its input, the exit code says why.
    git.stdin.on('error', () => {}).end(input);
    git.on('error', reject).on('close', (exitCode) => {
      clearTimeout(timer);
      const isCutShort = roomBytes < 0;
      if (successCodes.includes(exitCode ?? -1) || isCutShort)
        resolve({ output: Buffer.concat(chunks), isCutShort });
      else reject(new Error(`git could not run ${args[0]}: ${stderr.trim()}`));
    });
  });
}
