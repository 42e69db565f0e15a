import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import { assetPath } from '../../base/asset-path.js';
import type { Finding } from '../../core/attempts/findings.js';
import type { Git } from '../../git/git.js';
import { diffArgs, LIST_CONTENTS } from './diff.js';
import { RAW_DIFF_ENV, steadyEpochMs } from './read-git.js';
import type { AuditRequest, AuditTask } from './task.js';

const TIME_LIMIT_MS = 60_000;
const SMALL_DIFF = { maxBytes: 512 * 1024, timeoutMs: 5000 };

/** A thread can load only built code, also when this file runs from `src/`. */
const WORKER = assetPath('dist/checks/audit/worker.js');

/** Audits diffs on other threads, so that no diff can stall the supervisor. */
export class Auditor {
  private pool: Promise<Piscina> | undefined;
  private isClosed = false;
  /** Small diffs are audited one at a time, because each takes less time than starting a second thread. */
  private readonly smallDiffs = pLimit(1);

  constructor(private readonly timeLimitMs = TIME_LIMIT_MS) {}

  /** A bounded number of findings, the certain ones first. Rejects if git fails, or once closed. */
  async audit({ git, ...request }: AuditRequest): Promise<Finding[]> {
    const task = { ...request, cwd: git.cwd, env: git.env };
    const diff = await readIfSmall(git, request);
    const readContents = (): Promise<Finding[] | undefined> =>
      this.run({ ...task, diff, scope: 'contents' }, this.timeLimitMs);
    // Names alone are quick to read, and being slow must not get a diff past `protect`.
    const findings =
      (await (diff ? this.smallDiffs(readContents) : readContents())) ??
      (await this.run({ ...task, scope: 'names' }, TIME_LIMIT_MS));
    if (!findings) throw new Error('the audit could not list the changed files in time');
    return findings;
  }

  /** Starts the pool in the background. If that fails, the first audit says why. */
  warm(): void {
    this.start().catch(() => {});
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const starting = this.pool;
    this.pool = undefined;
    await (await starting?.catch(() => undefined))?.destroy();
  }

  /** Undefined when the time ran out. */
  private async run(task: Omit<AuditTask, 'gitDeadlineMs'>, limitMs: number): Promise<Finding[] | undefined> {
    const pool = await this.start();
    // Git's deadline comes first, because an aborted thread could no longer kill its git.
    const gitDeadlineMs = steadyEpochMs() + limitMs * 0.8;
    const expiry = new AbortController();
    const timer = setTimeout(() => expiry.abort(), limitMs);
    try {
      return await pool.run({ ...task, gitDeadlineMs }, { signal: expiry.signal });
    } catch (error) {
      if (expiry.signal.aborted) return undefined;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  private async start(): Promise<Piscina> {
    if (this.isClosed) throw new Error('the auditor is closed');
    this.pool ??= startPool();
    return this.pool;
  }
}

/**
 * Reads a small diff here, since a persistent shell starts git more cheaply than a thread can. The thread reads a
 * large one.
 */
async function readIfSmall(git: Git, commits: { base: string; commit: string }): Promise<Buffer | undefined> {
  const { exitCode, stdout } = await git.tryRun(diffArgs(LIST_CONTENTS, commits), {
    ...SMALL_DIFF,
    env: RAW_DIFF_ENV,
  });
  return exitCode === 0 ? stdout : undefined;
}

async function startPool(): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina({
    filename: WORKER,
    // With `minThreads: 0`, a worker that fails to load would hang `run` instead of failing it.
    minThreads: 1,
    maxThreads: 2,
    idleTimeout: 30_000,
    // A thread that sleeps on an atomic would not reap the git that it has just ended.
    atomics: 'disabled',
  });
  // An idle thread's failure is reported here, and would otherwise end the process.
  pool.on('error', () => {});
  return pool;
}
