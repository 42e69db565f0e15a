import { createConnection, type Socket } from 'node:net';
import { LineSplitter } from '../../agents/lines.js';
import { type Live, liveSchema } from '../../core/views/live.js';

const FRAME_MS = 250;
const MAX_VIEWERS = 100;

/** Sends viewers what is too fleeting for the journal, a frame a line. With no viewer it does nothing. */
export class LiveFeed {
  /** The last frame that each viewer was sent. */
  private readonly viewers = new Map<Socket, string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly liveState: () => Live) {}

  add(socket: Socket): void {
    if (this.viewers.size >= MAX_VIEWERS) {
      socket.destroy();
      return;
    }
    this.viewers.set(socket, '');
    socket.on('close', () => this.remove(socket));
    this.timer ??= setInterval(() => this.send(), FRAME_MS);
    this.send();
  }

  close(): void {
    for (const socket of this.viewers.keys()) this.remove(socket);
  }

  /** Every frame is whole, so a viewer that has not taken the last one just misses this one. */
  private send(): void {
    const ready = [...this.viewers].filter(([socket]) => socket.writableLength === 0);
    if (ready.length === 0) return;
    const frame = `${JSON.stringify(this.liveState())}\n`;
    for (const [socket, last] of ready) {
      if (last === frame) continue;
      this.viewers.set(socket, frame);
      socket.write(frame);
    }
  }

  private remove(socket: Socket): void {
    socket.destroy();
    this.viewers.delete(socket);
    if (this.viewers.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}

/** The viewer's end. The socket closes when the supervisor exits, or sends an invalid frame. */
export function watchLive(path: string, onFrame: (live: Live) => void): Socket {
  const socket = createConnection(path);
  const lines = new LineSplitter((line) => {
    try {
      onFrame(liveSchema.parse(JSON.parse(line)));
    } catch {
      socket.destroy();
    }
  });
  socket.on('error', () => socket.destroy()).on('data', (chunk) => lines.write(chunk));
  socket.write(`${JSON.stringify({ name: 'watch' })}\n`);
  return socket;
}
