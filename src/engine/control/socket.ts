import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { createConnection, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { messageOf, UserError } from '../../base/user-error.js';
import type { Stored } from '../../core/define-event.js';
import { type Command, commandSchema } from '../../core/run/commands.js';
import type { Live } from '../../core/views/live.js';
import { LiveFeed } from './live-feed.js';

/** A socket's whole path must fit in about 104 bytes, which a repository's git folder may not. */
const MAX_FOLDER_BYTES = 60;
const MAX_REQUEST_BYTES = 1024 * 1024;
const TIMEOUT_MS = 10_000;

const requestSchema = z.union([
  commandSchema,
  z.object({ name: z.literal('read-plan') }),
  z.object({ name: z.literal('watch') }),
]);

/** A request that gets a single reply, as opposed to a stream of frames. */
export type Request = Exclude<Stored<typeof requestSchema>, { name: 'watch' }>;

const responseSchema = z.union([
  z.object({ reply: z.string() }),
  z.object({ problem: z.string(), remedy: z.string() }),
]);
type Response = Stored<typeof responseSchema>;

export interface Controlled {
  handleCommand(command: Command): string | Promise<string>;
  readPlan(): Promise<void>;
  liveState(): Live;
}

export interface ControlServer {
  path: string;
  close(): void;
}

/** Takes one request a connection, in a folder that only its owner can enter. */
export async function serveControl(run: Controlled): Promise<ControlServer> {
  const folder = mkdtempSync(
    join(Buffer.byteLength(tmpdir()) <= MAX_FOLDER_BYTES ? tmpdir() : '/tmp', 'supervise-'),
  );
  const path = join(folder, 'control');
  const feed = new LiveFeed(run.liveState);
  const server = createServer((socket) => answer(socket, run, feed));
  await new Promise<void>((resolve, reject) => server.on('error', reject).listen(path, resolve));
  chmodSync(path, 0o600);
  return {
    path,
    close() {
      feed.close();
      server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Returns the supervisor's reply, or throws its refusal. */
export async function sendCommand(path: string, command: Request): Promise<string> {
  const socket = createConnection(path);
  socket.setTimeout(TIMEOUT_MS, () => socket.destroy(new Error('no answer')));
  socket.write(`${JSON.stringify(command)}\n`);
  let response: Response;
  try {
    response = responseSchema.parse(JSON.parse(await text(socket)));
  } catch (error) {
    throw new UserError(
      `the supervisor did not answer (${messageOf(error)})`,
      'See `supervise status`, and try again.',
    );
  }
  if ('reply' in response) return response.reply;
  throw new UserError(response.problem, response.remedy);
}

function answer(socket: Socket, run: Controlled, feed: LiveFeed): void {
  let line = '';
  const read = (chunk: string): void => {
    line += chunk;
    if (line.length > MAX_REQUEST_BYTES) socket.destroy();
    else if (line.endsWith('\n')) {
      socket.off('data', read);
      respond(line, socket, run, feed).catch((error) => reply(socket, refusal(error)));
    }
  };
  socket.setEncoding('utf8').setTimeout(TIMEOUT_MS, () => socket.destroy());
  socket.on('error', () => socket.destroy()).on('data', read);
}

async function respond(line: string, socket: Socket, run: Controlled, feed: LiveFeed): Promise<void> {
  const request = requestSchema.parse(JSON.parse(line));
  if (request.name === 'watch') feed.add(socket.setTimeout(0));
  else if (request.name === 'read-plan')
    reply(socket, { reply: await run.readPlan().then(() => 'Read the plan.') });
  else reply(socket, { reply: await run.handleCommand(request) });
}

function reply(socket: Socket, response: Response): void {
  socket.end(JSON.stringify(response));
}

function refusal(error: unknown): Response {
  if (error instanceof UserError) return { problem: error.problem, remedy: error.remedy };
  return {
    problem: `the supervisor could not do that: ${messageOf(error)}`,
    remedy: 'See `supervise status`.',
  };
}
