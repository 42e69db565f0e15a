import { PassThrough } from 'node:stream';
import {
  type AnyMessage,
  type ClientContext,
  client,
  methods,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import type { JsonObject } from '../json-objects.js';
import { type PermissionRequest, permissionRequestSchema } from './messages.js';

/** The agent's messages that the SDK has yet to take. Only a flood gets this far ahead. */
const MAX_QUEUED = 1000;

/**
 * The SDK's requests and responses, over the launcher's pipes. It is given only what it can use, because it prints to
 * our own terminal about anything else.
 */
export class Connection {
  /** The agent's standard input. */
  readonly input = new PassThrough();
  readonly agent: ClientContext;
  /** Settles after `close`, once the SDK has taken every message. */
  readonly closed: Promise<void>;
  private incoming?: ReadableStreamDefaultController<AnyMessage>;
  private readonly awaited = new Set<unknown>();

  constructor(permit: (request: PermissionRequest) => RequestPermissionResponse) {
    const readable = new ReadableStream<AnyMessage>(
      {
        start: (controller) => {
          this.incoming = controller;
        },
        cancel: () => {
          this.incoming = undefined;
        },
      },
      { highWaterMark: MAX_QUEUED },
    );
    const writable = new WritableStream<AnyMessage>({ write: (message) => this.write(message) });
    const { agent, closed } = client({ name: 'supervise' })
      .onRequest(methods.client.session.requestPermission, permissionRequestSchema, ({ params }) =>
        permit(params),
      )
      .connect({ readable, writable });
    this.agent = agent;
    this.closed = closed;
  }

  /** False unless it is a request, or the response to one of ours. */
  receive(message: JsonObject): boolean {
    if (!this.incoming || message.jsonrpc !== '2.0' || !('id' in message)) return false;
    const isTaken =
      'method' in message ? (this.incoming.desiredSize ?? 0) > 0 : this.awaited.delete(message.id);
    if (isTaken) this.incoming.enqueue(message as AnyMessage);
    return isTaken;
  }

  /** Requests that are still unanswered then reject. */
  close(): void {
    this.incoming?.close();
    this.incoming = undefined;
  }

  private write(message: AnyMessage): void {
    if (this.input.writableEnded) return;
    if ('method' in message && 'id' in message) this.awaited.add(message.id);
    this.input.write(`${JSON.stringify(message)}\n`);
  }
}
