import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Answer, Refusal, Turn } from './apis/api.js';
import { chatCompletions } from './apis/chat-completions.js';
import { generateContent } from './apis/generate-content.js';
import { messages } from './apis/messages.js';
import { responses } from './apis/responses.js';

export type Reply = (Answer & Pick<Refusal, 'headers'>) | Refusal;
export type Script = (turn: Turn) => Reply;

const APIS = [messages, responses, generateContent, chatCompletions];

/** Gives these replies in turn, and the last one ever after. */
export const inOrder =
  (...replies: Reply[]): Script =>
  ({ index }) =>
    replies[Math.min(index, replies.length - 1)];

/**
 * A scripted stand-in for four vendors' APIs, on loopback, until the test ends.
 * No two replies bill the same, so a count that is missed or doubled shows in the sum.
 */
export async function startModelServer(script: Script) {
  const billed = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
  const turns: Turn[] = [];

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    const api = APIS.find(({ path }) => path.test(request.url.split('?')[0]));
    if (!body || !api) return response.writeHead(404).end();
    const turn = { ...api.turnOf(body), body };
    const serial = turns.push(turn);
    const reply = script(turn);
    if ('status' in reply) {
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      return response.end(JSON.stringify({ type: 'error', error: reply.error }));
    }

    const bill = {
      serial,
      input: 1007 * serial,
      cached: 100 * serial,
      output: 10 * serial,
      reasoning: 3 * serial,
    };
    billed.inputTokens += bill.input;
    billed.cachedTokens += bill.cached;
    billed.outputTokens += bill.output;
    response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
    return response.end(api.stream(reply, bill, body).map(serverSentEvent).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, billed, turns, close };
}

function serverSentEvent(event) {
  const data = `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  return event.type ? `event: ${event.type}\n${data}` : data;
}
