import type { Command } from '../core/run/commands.js';
import type { State } from '../core/state.js';
import type { Live } from '../core/views/live.js';
import type { History } from './history.js';

export interface LogSource {
  kind: 'attempt' | 'gate';
  id: number;
}

/** All that the fleet view knows of a run, and can do to it. Promises hold the reply for the user. */
export interface FleetClient {
  readonly state: State;
  readonly history: History;
  readonly live: Live;
  /** Rises with each event. */
  readonly revision: number;
  /** An earlier run, which can only be read. */
  readonly isPast: boolean;
  /** `lost`: the engine is unreachable, but may be restarted. `over`: no engine will come back. */
  readonly link: 'up' | 'lost' | 'over';
  /** The listener is called whenever the above may have changed. Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
  send(command: Command): Promise<string>;
  /** The last whole lines that fit in `maxBytes`. */
  readLog(source: LogSource, maxBytes: number): { text: string; isCut: boolean };
  lastOutputAt(attempt: number): number | undefined;
  diff(attempt: number): Promise<string>;
  submit(item: string): Promise<string>;
  revert(item: string): Promise<string>;
  /** These three need the terminal. */
  take(item: string): Promise<string>;
  editPlan(): Promise<string>;
  resolve(subject: string): Promise<string>;
}
