import { oneLine, stripControlCodes } from '../../../base/text.js';
import type { Recorded } from '../../../core/events.js';
import type { State } from '../../../core/state.js';
import { progressLine } from '../../../report/describe.js';
import { hang, indent, linesOf } from '../../../report/terminal/layout.js';
import type { Line } from '../../../report/terminal/line.js';
import { span } from '../../../report/terminal/line.js';
import { eventTone, logTone } from '../../../report/terminal/tones.js';
import { isForPeople, outputColumns } from '../../terminal/output.js';
import type { LogSection } from './sections.js';

export function titleLines({ title }: LogSection): Line[] {
  return hang([span('── ', 'title')], [span(title, 'title')], outputColumns());
}

/** A pipe gets a log's tabs as they are. */
export function logLines(log: string): Line[] {
  if (isForPeople()) return indent(linesOf(log, logTone), 0, outputColumns());
  return [[{ text: stripControlCodes(log).trimEnd(), tone: 'plain' }]];
}

/** The lines of plain progress for an event that `state` already holds. */
export function progressLines(event: Recorded, state: State): Line[] {
  const text =
    event.type === 'run-ended'
      ? `Ended as ${event.end.state}: ${oneLine(event.end.reason)}`
      : progressLine(event, state);
  if (text === undefined) return [];
  const start = event.type === 'run-ended' ? 0 : text.indexOf('] ') + 2;
  return hang(
    [span(text.slice(0, start), 'faint')],
    [span(text.slice(start), eventTone(event))],
    outputColumns(),
  );
}
