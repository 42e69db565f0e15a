import type { GitCommand, GitResult } from './command.js';
import { GitLauncher } from './launch.js';

/**
 * Our own git work runs no hooks, starts no daemons and waits briefly for another git's locks. By default git
 * syncs neither loose objects nor refs, and a power cut would empty them.
 */
const OVERRIDES = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.fsync': 'objects,pack-metadata,reference',
  'core.filesRefLockTimeout': '3000',
  'core.packedRefsTimeout': '3000',
  'core.safecrlf': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'submodule.recurse': 'false',
  'log.showSignature': 'false',
};

/** Long enough to check out a very large tree; its purpose is to end a wait on a prompt or a dead mount. */
export const TIMEOUT_MS = 15 * 60_000;
const MAX_OUTPUT_BYTES = 500_000_000;

export interface GitOptions {
  input?: GitCommand['input'];
  env?: Record<string, string>;
  timeoutMs?: number;
  /** Git is killed once its output is larger than this. */
  maxBytes?: number;
}

export class GitError extends Error {
  override readonly name = 'GitError';

  constructor(
    what: string,
    readonly stderr: string,
    readonly exitCode?: number,
  ) {
    super(`git could not ${what}: ${stderr}`);
  }
}

/** Git, in one folder. Outside text only ever travels as an argument or on standard input. */
export class Git {
  private constructor(
    readonly cwd: string,
    readonly env: Record<string, string>,
    readonly launcher: GitLauncher,
  ) {}

  static at(cwd: string, inherited: Record<string, string>): Git {
    const env = { ...inherited, GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' };
    return new Git(cwd, env, new GitLauncher()).withConfig(OVERRIDES);
  }

  /** A copy whose commands run with these settings, which override all others. */
  withConfig(settings: Record<string, string>): Git {
    const env: Record<string, string> = {};
    let count = Number(this.env.GIT_CONFIG_COUNT ?? 0);
    for (const [key, value] of Object.entries(settings)) {
      env[`GIT_CONFIG_KEY_${count}`] = key;
      env[`GIT_CONFIG_VALUE_${count++}`] = value;
    }
    return this.in(this.cwd, { ...env, GIT_CONFIG_COUNT: String(count) });
  }

  in(cwd: string, env: Record<string, string> = {}): Git {
    return new Git(cwd, { ...this.env, ...env }, this.launcher);
  }

  /** The output, without its last line end. Throws unless git exits 0. */
  async run(args: string[], options?: GitOptions): Promise<string> {
    return text(stdoutOrThrow(`run ${args[0]}`, await this.tryRun(args, options)));
  }

  /** Like `run`, but returns undefined for a command whose exit code 1 means "no" or "none". */
  async runOrUndefined(args: string[]): Promise<string | undefined> {
    const result = await this.tryRun(args);
    return result.exitCode === 1 ? undefined : text(stdoutOrThrow(`run ${args[0]}`, result));
  }

  tryRun(args: string[], options?: GitOptions): Promise<GitResult> {
    return this.launch(undefined, args, options);
  }

  /** Several git commands under `sh -e`, in one launch. The arguments are `$1`, `$2`… */
  async script(what: string, source: string, args: string[], options?: GitOptions): Promise<string> {
    return text(stdoutOrThrow(what, await this.launch(source, args, options)));
  }

  async commitOf(name: string): Promise<string | undefined> {
    return this.runOrUndefined(['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`]);
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    if (ancestor === descendant) return true;
    return (await this.tryRun(['merge-base', '--is-ancestor', ancestor, descendant])).exitCode === 0;
  }

  private launch(script: string | undefined, args: string[], options: GitOptions = {}): Promise<GitResult> {
    const { input, env, timeoutMs = TIMEOUT_MS, maxBytes = MAX_OUTPUT_BYTES } = options;
    return this.launcher.launch({
      script,
      args,
      cwd: this.cwd,
      env: { ...this.env, ...env },
      input,
      timeoutMs,
      maxBytes,
    });
  }
}

/** The fields of `-z` output. */
export function fields(output: string): string[] {
  return output.split('\0').filter((field) => field !== '');
}

function stdoutOrThrow(what: string, result: GitResult): Buffer {
  if (result.exitCode !== 0) throw new GitError(what, result.stderr, result.exitCode);
  return result.stdout;
}

function text(output: Buffer): string {
  return output.toString().replace(/\n$/, '');
}
