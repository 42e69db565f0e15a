import {
  defaultPayloadConverter,
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from '@temporalio/client';
import type { CallEnd, CallObserver, RemoteCall } from '../remote/transport.js';
import { REQUEST_MS, type TemporalConnection } from './connection.js';

const POLL_MS = 500;

/** Starts a call's workflow, and reads its heartbeats off the server until it ends. It outlasts a server's restart. */
export class PolledCall {
  private readonly handle: WorkflowHandle;
  private isStarted = false;
  private cancelledAtMs: number | undefined;
  private lastHeartbeat: string | undefined;
  private heardAtMs = performance.now();
  private wake = (): void => {};

  constructor(
    private readonly temporal: TemporalConnection,
    private readonly workflowQueue: string,
    private readonly call: RemoteCall,
    private readonly observer: CallObserver,
  ) {
    this.handle = temporal.client.workflow.getHandle(call.id);
  }

  async run(): Promise<CallEnd> {
    const wake = (): void => this.wake();
    const signals = [this.observer.cancel, this.observer.abandon];
    for (const signal of signals) signal?.addEventListener('abort', wake);
    const end = await this.awaitEnd();
    for (const signal of signals) signal?.removeEventListener('abort', wake);
    return end;
  }

  private async awaitEnd(): Promise<CallEnd> {
    const { silenceMs } = this.call;
    while (!this.observer.abandon.aborted) {
      let silence = 'its heartbeats stopped';
      try {
        const end = await this.temporal.within(Math.min(REQUEST_MS, silenceMs), () => this.poll());
        if (end) return end;
      } catch (error) {
        if (error instanceof WorkflowNotFoundError)
          return { how: 'lost', reason: 'Temporal has forgotten it' };
        silence = 'Temporal cannot be reached';
      }
      // After a cancel, give up sooner: the user may be waiting for the run to stop.
      const limitMs = this.observer.cancel?.aborted ? Math.min(REQUEST_MS, silenceMs) : silenceMs;
      if (performance.now() - this.heardAtMs > limitMs) return { how: 'lost', reason: silence };
      if (this.cancelledAtMs !== undefined && performance.now() - this.cancelledAtMs > silenceMs)
        return { how: 'lost', reason: 'it did not stop when asked' };
      await this.pause();
    }
    return { how: 'lost', reason: String(this.observer.abandon.reason) };
  }

  private async poll(): Promise<CallEnd | undefined> {
    if (!this.isStarted) await this.start();
    if (this.observer.cancel?.aborted && this.cancelledAtMs === undefined) {
      // The workflow may have ended already, which `describe` reports next.
      await this.handle.cancel().catch(ignoreNotFound);
      this.cancelledAtMs = performance.now();
    }
    const { status, raw } = await this.handle.describe();
    if (status.name === 'COMPLETED' || status.name === 'CANCELLED') return { how: 'ended' };
    if (status.name === 'FAILED') return this.failure();
    if (status.name !== 'RUNNING') return { how: 'lost', reason: 'Temporal ended it' };

    const activity = raw.pendingActivities?.[0];
    const [payload] = activity?.heartbeatDetails?.payloads ?? [];
    const heartbeat = payload && JSON.stringify(activity?.lastHeartbeatTime);
    if (heartbeat !== this.lastHeartbeat || (heartbeat === undefined && this.call.isOpenOffer))
      this.heardAtMs = performance.now();
    if (payload && heartbeat !== this.lastHeartbeat)
      this.observer.onHeartbeat(defaultPayloadConverter.fromPayload(payload));
    this.lastHeartbeat = heartbeat;
    return undefined;
  }

  private async start(): Promise<void> {
    const { call } = this;
    try {
      await this.temporal.client.workflow.start('call', {
        workflowId: call.id,
        taskQueue: this.workflowQueue,
        args: [call],
        workflowExecutionTimeout: call.lifetimeMs,
        workflowIdReusePolicy: 'REJECT_DUPLICATE',
      });
    } catch (error) {
      // An earlier request got through, and only its answer was lost.
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    }
    this.isStarted = true;
  }

  private async failure(): Promise<CallEnd> {
    try {
      await this.handle.result();
      return { how: 'ended' };
    } catch (error) {
      if (!(error instanceof WorkflowFailedError)) throw error;
      // The workflow's error wraps the activity's, which wraps the real cause.
      const cause = error.cause?.cause instanceof Error ? error.cause.cause : error;
      return cause.name === 'TimeoutFailure'
        ? { how: 'lost', reason: 'its heartbeats stopped' }
        : { how: 'failed', reason: cause.message };
    }
  }

  private pause(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, POLL_MS);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

function ignoreNotFound(error: unknown): void {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}
