import { statSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { Recorded } from '../../core/events.js';
import { apply } from '../../core/fold.js';
import { initialState, type MutableState, type State } from '../../core/state.js';
import { type Live, NOTHING_LIVE } from '../../core/views/live.js';
import { watchLive } from '../../engine/control/live-feed.js';
import { liveRestarter } from '../../engine/control/liveness.js';
import { lockHolder } from '../../engine/control/lock.js';
import { noRunError } from '../../engine/control/queries.js';
import { readJournal } from '../../engine/journal/journal.js';
import type { Paths } from '../../engine/storage/paths.js';
import type { FleetClient } from '../../tui/client.js';
import { History } from '../../tui/history.js';

const POLL_MS = 250;

/** Keeps up with a run in another process: its journal from the disk, the rest from its socket, across restarts. */
export class RunFollower {
  history = new History();
  live: Live = NOTHING_LIVE;
  revision = 0;
  link: FleetClient['link'] = 'up';
  /** Hears the events that come after it is set. */
  onEvent: ((event: Recorded) => void) | undefined;
  private folded: MutableState | undefined;
  private journal = { inode: 0, offset: 0 };
  private hasToldOver = false;
  private socket: Socket | undefined;
  private readonly listeners = new Set<() => void>();
  private readonly timer: NodeJS.Timeout;

  constructor(protected readonly paths: Paths) {
    this.poll();
    if (!this.folded) throw noRunError();
    this.timer = setInterval(() => this.poll(), POLL_MS);
  }

  get state(): State {
    if (!this.folded) throw noRunError();
    return this.folded;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): void {
    clearInterval(this.timer);
    this.socket?.destroy();
  }

  /** The journal is read last, so that a run which has just ended is not taken for one that died. */
  poll(): void {
    if (this.link !== 'over' && (!this.socket || this.socket.destroyed)) this.connect();
    const before = this.revision;
    const wasOver = this.hasToldOver;
    this.hasToldOver = this.link === 'over';
    this.readNewEvents();
    if (wasOver && before === this.revision) return;
    for (const listener of this.listeners) listener();
  }

  private connect(): void {
    const isFirst = this.socket === undefined;
    const holder = lockHolder(this.paths.store);
    if (!isFirst || holder?.socket === undefined)
      this.link = (holder ?? liveRestarter(this.paths)) ? 'lost' : 'over';
    if (holder?.socket === undefined) return;
    this.socket = watchLive(holder.socket, (live) => {
      this.live = live;
      this.link = 'up';
    });
  }

  private readNewEvents(): void {
    const stats = statSync(this.paths.journal, { throwIfNoEntry: false });
    if (!stats) return;
    // A new run archives the old journal, so read a replaced file from its start.
    if (stats.ino !== this.journal.inode || stats.size < this.journal.offset)
      this.journal = { inode: stats.ino, offset: 0 };
    if (stats.size === this.journal.offset) return;
    const { events, wholeBytes } = readJournal(this.paths.journal, this.journal.offset);
    this.journal.offset = wholeBytes;
    for (const event of events) {
      if (event.type === 'run-started') {
        this.folded = initialState(event);
        this.history = new History();
      }
      if (!this.folded) continue;
      apply(this.folded, event);
      this.revision += 1;
      this.history.add(event, this.folded);
      this.onEvent?.(event);
    }
  }
}
