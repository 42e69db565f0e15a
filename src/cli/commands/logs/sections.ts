import { oneLine } from '../../../base/text.js';
import type { Recorded } from '../../../core/events.js';
import { nameOfWorker } from '../../../core/hosts/placement.js';
import type { State } from '../../../core/state.js';
import type { Paths } from '../../../engine/storage/paths.js';
import { attemptLog, consultLog, gateLog, trialLog } from '../../../engine/storage/paths.js';
import { nameOfAttempt } from '../../../report/describe.js';

/** One log under its title. A conflict has only the text that the journal holds. */
export type LogSection = { title: string } & ({ path: string } | { text: string });

export function consultSections(paths: Paths, events: Recorded[]): LogSection[] {
  return events.flatMap((event) =>
    event.type === 'consult-started'
      ? { title: event.consult.reason, path: consultLog(paths, event.consult.id) }
      : [],
  );
}

export function trialSections(paths: Paths, events: Recorded[], piece: string): LogSection[] {
  return events.flatMap((event) => {
    if (event.type !== 'trial-started' || event.trial.piece !== piece) return [];
    const { id, round } = event.trial;
    return { title: round === undefined ? 'the bar' : `round ${round}`, path: trialLog(paths, id) };
  });
}

/**
 * An item's attempts, and the gate runs that it was in, in order. A narrow run that only fails once more is left out.
 * With `number`, only that attempt and what followed from it.
 */
export function itemSections(
  paths: Paths,
  events: Recorded[],
  state: State,
  item: string,
  number?: number,
): LogSection[] {
  const reds = new Set(
    events.flatMap((event) => (event.type === 'narrow-run-ended' && event.result?.failure ? event.gate : [])),
  );
  const sections: LogSection[] = [];
  let lastNarrowed: string | undefined;
  let current: number | undefined;
  const add = (section: LogSection): void => {
    if (number === undefined || number === current) sections.push(section);
  };
  for (const event of events) {
    if (event.type === 'attempt-started' && event.item === item) {
      const attempt = state.attempts.byId.get(event.attempt);
      current = attempt?.number;
      const title = `${nameOfAttempt(event.kind, current)} on ${nameOfWorker(event)}: ${attempt?.outcome?.kind ?? 'running'}`;
      add({ title, path: attemptLog(paths, event.attempt) });
    } else if (event.type === 'gate-started' && event.items.includes(item)) {
      add({ title: `gate run ${event.gate} (${event.purpose})`, path: gateLog(paths, event.gate) });
    } else if (event.type === 'narrow-run-started' && event.items.includes(item)) {
      const isRepeat = event.point.key === lastNarrowed;
      lastNarrowed = event.point.key;
      if (!isRepeat || !reds.has(event.gate))
        add({ title: `narrow run ${event.gate}`, path: gateLog(paths, event.gate) });
    } else if (event.type === 'entry-refused' && event.item === item) {
      add({
        title: `sent back: ${oneLine(event.setback.reason)}`,
        text: event.conflicts ? (event.setback.evidence ?? '') : '',
      });
    }
  }
  return sections;
}
