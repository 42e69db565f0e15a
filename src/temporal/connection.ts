import { setTimeout } from 'node:timers/promises';
import { Client } from '@temporalio/client';
import { loadClientConnectConfig } from '@temporalio/envconfig';
import { DefaultLogger, NativeConnection, Runtime } from '@temporalio/worker';

export const REQUEST_MS = 10_000;

export interface TemporalConnection {
  connection: NativeConnection;
  namespace: string;
  client: Client;
  /** Gives a request a deadline. Without one, the SDK retries for ever. */
  within<Value>(ms: number, request: () => Promise<Value>): Promise<Value>;
}

/** TLS, the API key and the namespace come from the TEMPORAL_* variables and the profile, as for Temporal's CLI. */
export async function connect(address: string, env: Record<string, string>): Promise<TemporalConnection> {
  // Our own output tells what went wrong, and our own handlers decide what a signal means.
  Runtime.install({
    logger: new DefaultLogger('ERROR', () => {}),
    shutdownSignals: [],
    telemetryOptions: { logging: { forward: {} } },
  });
  const { connectionOptions, namespace = 'default' } = loadClientConnectConfig({ overrideEnvVars: env });
  const connection = await orTimeOut(NativeConnection.connect({ ...connectionOptions, address }), REQUEST_MS);
  const within: TemporalConnection['within'] = (ms, request) =>
    orTimeOut(connection.withDeadline(Date.now() + ms, request), ms);
  await within(REQUEST_MS, () => connection.workflowService.describeNamespace({ namespace }));
  return { connection, namespace, client: new Client({ connection, namespace }), within };
}

export async function orTimeOut<Value>(work: Promise<Value>, ms: number): Promise<Value> {
  const settled = new AbortController();
  const expiry = setTimeout(ms, undefined, { signal: settled.signal }).then(() => {
    throw new Error('the server did not answer');
  });
  try {
    return await Promise.race([work, expiry]);
  } finally {
    settled.abort();
  }
}
