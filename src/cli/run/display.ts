import { stripControlCodes } from '../../base/text.js';
import type { Recorded } from '../../core/events.js';
import type { End } from '../../core/run/events.js';
import type { State } from '../../core/state.js';
import type { Recorder } from '../../engine/journal/recorder.js';
import { progressLine } from '../../report/describe.js';
import { closingSummary } from '../../report/summary.js';
import { toJson } from '../terminal/json.js';
import { resumeCommand } from './resume-command.js';

/** How a run in the foreground shows itself. */
export interface Display {
  say(text: string): void;
  /** `earlier` holds what this supervisor recorded while it started. */
  open(recorder: Recorder, earlier: Recorded[], facts: string[]): void;
  close(state: State, end: End): void;
}

export const plainDisplay: Display = {
  say: (text) => console.log(stripControlCodes(text)),
  open(recorder, earlier, facts) {
    const print = (event: Recorded): void => {
      const line = progressLine(event, recorder.state);
      if (line !== undefined) console.log(line);
    };
    console.log(`${facts.join('\n')}\n`);
    earlier.forEach(print);
    recorder.listen(print);
  },
  close: (state, end) =>
    (end.cannotRun ? console.error : console.log)(`\n${closingSummary(state, end, resumeCommand())}`),
};

/** Standard output holds events and nothing else. Words for people go to standard error. */
export const jsonDisplay: Display = {
  say: (text) => console.error(stripControlCodes(text)),
  open(recorder, earlier, facts) {
    const print = (event: Recorded): void => console.log(toJson(event));
    console.error(facts.join('\n'));
    earlier.forEach(print);
    recorder.listen(print);
  },
  close: (state, end) => console.error(`\n${closingSummary(state, end, resumeCommand())}`),
};
