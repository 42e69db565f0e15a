import { oneLine, stripControlCodes } from '../../base/text.js';
import type { Recorded } from '../../core/events.js';
import { apply, fold } from '../../core/fold.js';
import { progressOfPieces } from '../../core/gauntlet/progress.js';
import { nameOfWorker } from '../../core/hosts/placement.js';
import { findItem } from '../../core/run/commands.js';
import { initialState, type MutableState, type State } from '../../core/state.js';
import { noRunError } from '../../engine/control/queries.js';
import { readJournal } from '../../engine/journal/journal.js';
import { readLog } from '../../engine/storage/log-file.js';
import { attemptLog, consultLog, gateLog, type Paths, trialLog } from '../../engine/storage/paths.js';
import { nameOfAttempt, progressLine } from '../../report/describe.js';
import { currentRepository } from '../current-repository.js';

export async function logs(item: string | undefined): Promise<void> {
  const { paths } = await currentRepository();
  const { events } = readJournal(paths.journal);
  const state = fold(events);
  if (!state) throw noRunError();
  if (item === undefined) printProgress(events);
  else if (item === 'scheduler' && !state.plan.items.has(item)) printConsults(paths, events);
  else if (progressOfPieces(state).some(({ piece }) => piece.id === item)) printTrials(paths, events, item);
  else printItem(paths, events, state, findItem(state, item).item.id);
}

function printProgress(events: Recorded[]): void {
  let state: MutableState | undefined;
  for (const event of events) {
    if (event.type === 'run-started') state = initialState(event);
    if (!state) continue;
    apply(state, event);
    const line =
      event.type === 'run-ended'
        ? `Ended as ${event.end.state}: ${oneLine(event.end.reason)}`
        : progressLine(event, state);
    if (line !== undefined) console.log(line);
  }
}

function printConsults(paths: Paths, events: Recorded[]): void {
  if (!events.some(({ type }) => type === 'consult-started'))
    console.log('This run has not asked the scheduler.');
  for (const event of events) {
    if (event.type === 'consult-started')
      print(event.consult.reason, readLog(consultLog(paths, event.consult.id)));
  }
}

function printTrials(paths: Paths, events: Recorded[], piece: string): void {
  for (const event of events) {
    if (event.type !== 'trial-started' || event.trial.piece !== piece) continue;
    const { id, round } = event.trial;
    print(round === undefined ? 'the bar' : `round ${round}`, readLog(trialLog(paths, id)));
  }
}

function print(title: string, body: string): void {
  console.log(`── ${title}\n${stripControlCodes(body).trimEnd()}\n`);
}

/** Its attempts, and the gate runs that it was in, in order. A narrow run that only fails once more is left out. */
function printItem(paths: Paths, events: Recorded[], state: State, item: string): void {
  if (state.plan.items.get(item)?.attempts.length === 0) console.log(`${item} has had no attempt yet.`);
  const reds = new Set(
    events.flatMap((event) => (event.type === 'narrow-run-ended' && event.result?.failure ? event.gate : [])),
  );
  let lastNarrowed: string | undefined;
  for (const event of events) {
    if (event.type === 'attempt-started' && event.item === item) {
      const attempt = state.attempts.byId.get(event.attempt);
      const title = `${nameOfAttempt(event.kind, attempt?.number)} on ${nameOfWorker(event)}: ${attempt?.outcome?.kind ?? 'running'}`;
      print(title, readLog(attemptLog(paths, event.attempt)));
    } else if (event.type === 'gate-started' && event.items.includes(item)) {
      print(`gate run ${event.gate} (${event.purpose})`, readLog(gateLog(paths, event.gate)));
    } else if (event.type === 'narrow-run-started' && event.items.includes(item)) {
      const isRepeat = event.point.key === lastNarrowed;
      lastNarrowed = event.point.key;
      if (!isRepeat || !reds.has(event.gate))
        print(`narrow run ${event.gate}`, readLog(gateLog(paths, event.gate)));
    } else if (event.type === 'entry-refused' && event.item === item) {
      print(
        `sent back: ${oneLine(event.setback.reason)}`,
        event.conflicts ? (event.setback.evidence ?? '') : '',
      );
    }
  }
}
