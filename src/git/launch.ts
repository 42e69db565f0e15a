import { mkdirSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import pLimit from 'p-limit';
import type { GitCommand, GitResult } from './command.js';
import { PersistentShell, shellNameFor } from './persistent-shell.js';

/** More shells would only make slow checkouts compete for the disk. */
const MAX_SHELLS = 16;

/** Starts git: as a process of its own, or where many commands follow, in one of a few persistent shells. */
export class GitLauncher {
  /** Returns what the next command has to wait for, if anything. */
  waitBeforeEach: (() => Promise<void> | undefined) | undefined;
  private persistent: { env: Record<string, string>; folder: string | undefined } | undefined;
  private idle: PersistentShell[] = [];
  private readonly limit = pLimit(MAX_SHELLS);

  /**
   * Uses persistent shells until `close`. Their input goes through files in `folder`, which is emptied first.
   * Without `folder`, a command that has input gets a process of its own.
   */
  keepShells(env: Record<string, string>, folder?: string): void {
    if (folder !== undefined) {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    }
    this.persistent = { env, folder };
  }

  async close(): Promise<void> {
    this.persistent = undefined;
    await Promise.all(this.idle.splice(0).map((shell) => shell.close()));
  }

  async launch(command: GitCommand): Promise<GitResult> {
    await this.waitBeforeEach?.();
    const { persistent } = this;
    if (!persistent || (persistent.folder === undefined && command.input !== undefined))
      return spawnGit(command);
    return this.limit(async () => {
      this.idle = this.idle.filter(({ isAlive }) => isAlive);
      const shell = this.idle.pop() ?? new PersistentShell(persistent.env, persistent.folder ?? '');
      try {
        return await shell.run(command);
      } finally {
        if (this.persistent) this.idle.push(shell);
        else await shell.close();
      }
    });
  }
}

async function spawnGit(command: GitCommand): Promise<GitResult> {
  const { script, args, cwd, env, input, timeoutMs, maxBytes } = command;
  const [file, words] =
    script === undefined ? ['git', args] : ['sh', ['-ec', script, shellNameFor(env), ...args]];
  const result = await execa(file, words, {
    cwd,
    env,
    extendEnv: false,
    ...(input === undefined
      ? { stdin: 'ignore' }
      : { input: Array.isArray(input) ? Buffer.concat(input.map((piece) => Buffer.from(piece))) : input }),
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: maxBytes,
    timeout: timeoutMs,
    reject: false,
    // Neither Ctrl-C nor the supervisor's death may stop git halfway through the user's checkout.
    detached: true,
  });
  const stderr = asBuffer(result.stderr).toString().trim() || (result.failed ? result.shortMessage : '');
  // Truncated output gets no exit code, so that callers treat it as a failure.
  const exitCode = result.isMaxBuffer ? undefined : result.exitCode;
  return { exitCode, stdout: asBuffer(result.stdout), stderr: stderr ?? '' };
}

function asBuffer(bytes: Uint8Array | undefined): Buffer {
  return bytes ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength) : Buffer.alloc(0);
}
