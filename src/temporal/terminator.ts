import { setTimeout } from 'node:timers/promises';
import { WorkflowNotFoundError } from '@temporalio/client';
import type { TemporalConnection } from './connection.js';

const TERMINATE_MS = 3000;
const RETRY_MS = 1000;

/**
 * Ends the calls that were given up, even those that the server can only be told of later. Left running, one would
 * still answer for this supervisor, and a host that took it would wait in it for good.
 */
export class Terminator {
  /** The reason for each, by its id. */
  private readonly pending = new Map<string, string>();
  private isClosed = false;

  constructor(private readonly temporal: TemporalConnection) {}

  /** Settles after the first try. The host learns of the termination at its next heartbeat. */
  async terminate(id: string, reason: string): Promise<void> {
    if (await this.tryTerminate(id, reason)) return;
    const isRetrying = this.pending.size > 0;
    this.pending.set(id, reason);
    if (!isRetrying) void this.retry();
  }

  close(): void {
    this.isClosed = true;
  }

  private async retry(): Promise<void> {
    for (const [id, reason] of this.pending) {
      while (!this.isClosed && !(await this.tryTerminate(id, reason)))
        await setTimeout(RETRY_MS, undefined, { ref: false });
      this.pending.delete(id);
    }
  }

  private tryTerminate(id: string, reason: string): Promise<boolean> {
    const { client, within } = this.temporal;
    return within(TERMINATE_MS, () => client.workflow.getHandle(id).terminate(reason)).then(
      () => true,
      (error: unknown) => error instanceof WorkflowNotFoundError,
    );
  }
}
