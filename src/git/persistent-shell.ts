import { randomUUID } from 'node:crypto';
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { execa, type Subprocess } from 'execa';
import { shellQuote } from '../base/text.js';
import type { GitCommand, GitResult } from './command.js';

/** On the command line of every such shell, so that the next supervisor knows what to wait for. */
export const SHELL_NAME = 'supervise-git';

/** The name, with the marks from the environment, which macOS does not show for a shell. */
export function shellNameFor(env: Record<string, string>): string {
  return env.SUPERVISE_OWNERS ? `${SHELL_NAME}=${env.SUPERVISE_OWNERS}` : SHELL_NAME;
}

/** The end of an output is marked by a token and a three-digit exit code. */
const CODE_DIGITS = 3;

/**
 * A long-lived `sh` that runs one git command at a time. Forking Node blocks the event loop for longer than most
 * git commands take, and forking a shell costs next to nothing. The shell exits once its input closes, as it does
 * when the
 * supervisor dies, but never halfway through a command.
 */
export class PersistentShell {
  isAlive = true;
  private readonly token = randomUUID();
  private readonly gone: Promise<void>;
  private readonly readers = new Set<() => void>();
  private readonly inputFile: string;
  private readonly child: Subprocess<{ stdin: 'pipe'; buffer: false }>;

  constructor(
    private readonly env: Record<string, string>,
    folder: string,
  ) {
    this.inputFile = join(folder, this.token);
    const options = { cwd: '/', env, extendEnv: false, detached: true, reject: false } as const;
    this.child = execa('sh', ['-s', shellNameFor(env)], { ...options, stdin: 'pipe', buffer: false });
    this.child.stdin.on('error', () => {});
    // Not execa's promise: that waits for the pipes too. A shell that could not start has an error and no exit.
    this.gone = new Promise<void>((resolve) => this.child.once('exit', resolve).once('error', resolve)).then(
      () => {
        this.isAlive = false;
        for (const settle of this.readers) settle();
      },
    );
  }

  async run(command: GitCommand): Promise<GitResult> {
    const { input, timeoutMs, maxBytes } = command;
    const line = this.lineFor(command);
    const timer = setTimeout(() => this.kill(), timeoutMs);
    try {
      if (input !== undefined) writePieces(this.inputFile, Array.isArray(input) ? input : [input]);
      const outputs = Promise.all([
        this.read(this.child.stdout, maxBytes),
        this.read(this.child.stderr, maxBytes),
      ]);
      this.child.stdin.write(line);
      const [{ bytes: stdout, exitCode }, { bytes: stderr }] = await outputs;
      const lost = exitCode === undefined ? 'it was killed, or ran out of time' : '';
      return { exitCode, stdout, stderr: stderr.toString().trim() || lost };
    } finally {
      clearTimeout(timer);
      if (input !== undefined) rmSync(this.inputFile, { force: true });
    }
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await this.gone;
    // A daemon that git started, such as gpg-agent, may still hold these open.
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  /** The shell parses the whole line before running any of it, so a line that was cut short does nothing. */
  private lineFor({ cwd, env, script, args, input }: GitCommand): string {
    if ([cwd, ...args].some((word) => word.includes('\0')))
      throw new TypeError('An argument holds a NUL byte');
    const exports = Object.entries(env)
      .filter(([name, value]) => this.env[name] !== value)
      .map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
    const body = `set -e\ncd ${shellQuote(cwd)}\n${exports.join('')}set -- ${args.map(shellQuote).join(' ')}\n${script ?? 'exec git "$@"'}`;
    const mark = `printf '${this.token}%0${CODE_DIGITS}d'`;
    return `(${body}\n) <${input === undefined ? '/dev/null' : shellQuote(this.inputFile)}; ${mark} $?; ${mark} 0 >&2\n`;
  }

  private read(stream: Readable, maxBytes: number): Promise<{ bytes: Buffer; exitCode?: number }> {
    const markBytes = this.token.length + CODE_DIGITS;
    const chunks: Buffer[] = [];
    let size = 0;
    let tail = '';
    return new Promise((resolve) => {
      const settle = (exitCode?: number): void => {
        stream.off('data', onData);
        this.readers.delete(settle);
        resolve({ bytes: Buffer.concat(chunks, exitCode === undefined ? size : size - markBytes), exitCode });
      };
      const onData = (chunk: Buffer): void => {
        chunks.push(chunk);
        size += chunk.length;
        tail = (tail + chunk.toString('latin1', Math.max(0, chunk.length - markBytes))).slice(-markBytes);
        if (tail.length === markBytes && tail.startsWith(this.token))
          settle(Number(tail.slice(-CODE_DIGITS)));
        else if (size > maxBytes) this.kill();
      };
      stream.on('data', onData);
      this.readers.add(settle);
    });
  }

  /** Kills the shell's process group. The pid cannot have been reused while `isAlive` holds. */
  private kill(): void {
    if (this.isAlive && this.child.pid !== undefined) process.kill(-this.child.pid, 'SIGKILL');
    // Set this at once: the command may have just finished, and the next must not go to a dying shell.
    this.isAlive = false;
  }
}

function writePieces(path: string, pieces: (string | Uint8Array)[]): void {
  const descriptor = openSync(path, 'w', 0o600);
  try {
    for (const piece of pieces) writeFileSync(descriptor, piece);
  } finally {
    closeSync(descriptor);
  }
}
