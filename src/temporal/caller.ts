import { randomUUID } from 'node:crypto';
import { Worker } from '@temporalio/worker';
import type { Caller } from '../remote/transport.js';
import { bundleWorkflow } from './bundle.js';
import { connect, orTimeOut } from './connection.js';
import { PolledCall } from './polled-call.js';
import { poll } from './polling.js';
import { Terminator } from './terminator.js';

const CLOSE_MS = 5000;
const REFUSED =
  'Temporal has turned this supervisor away. Check the API key and the namespace, and restart it';

export async function openCaller(
  address: string,
  env: Record<string, string>,
  cacheFolder: string,
): Promise<Caller> {
  const temporal = await connect(address, env);
  const { connection, namespace } = temporal;
  // Use a unique queue, so that a later supervisor cannot answer the pings meant for this one.
  const taskQueue = `supervise-supervisor-${randomUUID()}`;
  const workflowBundle = { codePath: await bundleWorkflow(cacheFolder) };
  const worker = await Worker.create({ connection, namespace, taskQueue, workflowBundle });
  const closing = new AbortController();
  const refusal = new AbortController();
  const { over, closed } = poll(worker, closing.signal);
  void over.then(() => refusal.abort(REFUSED));
  const terminator = new Terminator(temporal);
  return {
    async call(call, observer) {
      if (refusal.signal.aborted) return { how: 'failed', reason: REFUSED };
      const abandon = AbortSignal.any([observer.abandon, refusal.signal]);
      const end = await new PolledCall(temporal, taskQueue, call, { ...observer, abandon }).run();
      if (end.how === 'lost') await terminator.terminate(call.id, end.reason);
      return end;
    },
    abandon: (id) => terminator.terminate(id, 'its supervisor died'),
    async close() {
      terminator.close();
      closing.abort();
      await orTimeOut(
        closed.then(() => connection.close()),
        CLOSE_MS,
      );
    },
  };
}
