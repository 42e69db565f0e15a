import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import type { MessageProtocol } from './adapter.js';

/** An agent's standard input, kept open so that messages can follow the prompt. */
export class OpenInput {
  readonly stream = new PassThrough();
  /** How to settle each `send` that the agent has yet to acknowledge, by the message's id. */
  private readonly unacknowledged = new Map<string, (isDelivered: boolean) => void>();

  constructor(
    private readonly protocol: MessageProtocol,
    prompt: string,
  ) {
    this.stream.write(protocol.encode(prompt, randomUUID()));
  }

  /** A successful write proves nothing, since the agent may exit without reading it. Its acknowledgement does. */
  send(text: string): Promise<boolean> {
    if (this.stream.writableEnded || text.trim() === '') return Promise.resolve(false);
    const id = randomUUID();
    return new Promise((settle) => {
      this.unacknowledged.set(id, settle);
      this.stream.write(this.protocol.encode(text, id));
    });
  }

  /** Takes a line of the agent's standard output, which may acknowledge a message. */
  readOutput(line: string): void {
    if (this.unacknowledged.size === 0) return;
    const id = this.protocol.acknowledgedId(line);
    if (id === undefined) return;
    this.unacknowledged.get(id)?.(true);
    this.unacknowledged.delete(id);
  }

  /** Ends the input, which lets the agent exit. It may still acknowledge messages that were already written. */
  end(): void {
    if (!this.stream.writableEnded) this.stream.end();
  }

  /** Call once the agent is gone: every message that it did not acknowledge is reported as not delivered. */
  close(): void {
    this.end();
    for (const settle of this.unacknowledged.values()) settle(false);
    this.unacknowledged.clear();
  }
}
