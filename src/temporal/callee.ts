import { Context } from '@temporalio/activity';
import { Worker } from '@temporalio/worker';
import type { Callee, IncomingCall } from '../remote/transport.js';
import { connect, orTimeOut } from './connection.js';
import { poll } from './polling.js';

/** A cancel comes back with a heartbeat, so this is also how long one takes to arrive. */
const HEARTBEAT_MS = 1000;
const CLOSE_MS = 5000;

export async function openCallee(address: string, env: Record<string, string>): Promise<Callee> {
  const { connection, namespace, client, within } = await connect(address, env);
  return {
    async serve(taskQueue, atOnce, stop, handle) {
      const running = new Set<Promise<void>>();
      const ended = new AbortController();
      const worker = await Worker.create({
        connection,
        namespace,
        taskQueue,
        activities: {
          take(input: unknown): Promise<void> {
            const run = runActivity(input, ended.signal, handle).finally(() => running.delete(run));
            running.add(run);
            return run;
          },
        },
        maxConcurrentActivityTaskExecutions: atOnce,
        maxHeartbeatThrottleInterval: HEARTBEAT_MS / 2,
      });
      const { over, closed } = poll(worker, stop);
      await over;
      ended.abort();
      await Promise.allSettled(running);
      await orTimeOut(closed, CLOSE_MS).catch(() => {});
    },
    isCallerThere: (id, withinMs) =>
      within(withinMs, () => client.workflow.getHandle(id).query<boolean>('isThere')).catch(() => false),
  };
}

async function runActivity(
  input: unknown,
  ended: AbortSignal,
  handle: (call: IncomingCall) => Promise<void>,
): Promise<void> {
  const context = Context.current();
  let details = (): unknown => null;
  const heartbeat = (): void => context.heartbeat(details());
  const timer = setInterval(heartbeat, HEARTBEAT_MS);
  try {
    await handle({
      id: context.info.workflowExecution?.workflowId ?? '',
      input,
      signal: AbortSignal.any([context.cancellationSignal, ended]),
      sendHeartbeats(source) {
        details = source;
        heartbeat();
      },
    });
  } finally {
    clearInterval(timer);
  }
}
