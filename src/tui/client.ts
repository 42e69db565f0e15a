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
  /** `lost`: the engine is unreachable, but may be restarted. `over`: no engine will come back. */
  readonly link: 'up' | 'lost' | 'over';
  /** The listener is called whenever the above may have changed. Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
  send(command: Command): Promise<string>;
  /** The last whole lines that fit in `maxBytes`. */
  readLog(source: LogSource, maxBytes: number): { text: string; isCut: boolean };
  lastOutputAt(attempt: number): number | undefined;
  diff(attempt: number): Promise<string>;
  /** These two need the terminal. */
  editPlan(): Promise<string>;
  resolve(subject: string): Promise<string>;
}
