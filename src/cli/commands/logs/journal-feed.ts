import type { Recorded } from '../../../core/events.js';
import { apply } from '../../../core/fold.js';
import type { MutableState, State } from '../../../core/state.js';
import { initialState } from '../../../core/state.js';
import { noRunError } from '../../../engine/control/queries.js';
import { readJournal } from '../../../engine/journal/journal.js';
import type { Paths } from '../../../engine/storage/paths.js';
import type { Line } from '../../../report/terminal/line.js';
import { progressLines } from './lines.js';

/** Reads a journal as it grows. */
export class JournalFeed {
  readonly events: Recorded[] = [];
  private folded: MutableState | undefined;
  private offset = 0;

  constructor(readonly paths: Paths) {}

  get state(): State {
    if (!this.folded) throw noRunError();
    return this.folded;
  }

  /** Folds the events that are new since the last call, and returns their lines of progress. */
  readProgress(): Line[] {
    const { events, wholeBytes } = readJournal(this.paths.journal, this.offset);
    this.offset = wholeBytes;
    const lines = events.flatMap((event) => {
      if (event.type === 'run-started') this.folded = initialState(event);
      if (!this.folded) return [];
      apply(this.folded, event);
      this.events.push(event);
      return progressLines(event, this.folded);
    });
    if (!this.folded) throw noRunError();
    return lines;
  }
}
