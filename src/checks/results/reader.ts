import { stat } from 'node:fs/promises';
import type { Piscina } from 'piscina';
import { assetPath } from '../../base/asset-path.js';
import type { ReadRequest, TestResults } from './test-results.js';

const TIME_LIMIT_MS = 60_000;
const HEAP_LIMIT_MB = 1024;
const WRITES_REPORTS = /\b(mvnw?|gradlew?)\b/;

/** A thread can load only built code, also when this file runs from `src/`. */
const WORKER = assetPath('dist/checks/results/worker.js');

/** Reads test results on other threads, so that no output can stall the supervisor. */
export class ResultsReader {
  private pool: Promise<Piscina> | undefined;
  private isClosed = false;

  constructor(private readonly timeLimitMs = TIME_LIMIT_MS) {}

  /** Undefined if the output is no known runner's, or can't be read in time. Never rejects. */
  async read(request: ReadRequest): Promise<TestResults | undefined> {
    try {
      if (!(await mayHoldResults(request)) || this.isClosed) return undefined;
      this.pool ??= startPool();
      const pool = await this.pool;
      return await pool.run(request, { signal: AbortSignal.timeout(this.timeLimitMs) });
    } catch {
      return undefined;
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const starting = this.pool;
    this.pool = undefined;
    await (await starting?.catch(() => undefined))?.destroy();
  }
}

async function mayHoldResults({ outputFile, results, line }: ReadRequest): Promise<boolean> {
  return results !== undefined || WRITES_REPORTS.test(line) || (await stat(outputFile)).size > 0;
}

async function startPool(): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina({
    filename: WORKER,
    // With `minThreads: 0`, a worker that fails to load would hang `run` instead of failing it.
    minThreads: 1,
    maxThreads: 2,
    idleTimeout: 30_000,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB },
  });
  // An idle thread's failure is reported here, and would otherwise end the process.
  pool.on('error', () => {});
  return pool;
}
