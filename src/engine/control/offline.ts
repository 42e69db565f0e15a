import { UserError } from '../../base/user-error.js';
import type { Event } from '../../core/events.js';
import { fold } from '../../core/fold.js';
import { type Command, handleCommand } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import { JournalWriter, readJournal } from '../journal/journal.js';
import { Recorder } from '../journal/recorder.js';
import { secretsAmong } from '../secrets/find-secrets.js';
import { Redactor } from '../secrets/redactor.js';
import type { Paths } from '../storage/paths.js';
import { acquireLock } from './lock.js';
import { noRunError } from './queries.js';

const LIVE_ONLY_COMMANDS: Command['name'][] = ['pause', 'resume', 'stop', 'scale', 'kill'];

/** Records a command for the next supervisor to find. Returns the reply. */
export function journalCommand(paths: Paths, command: Command): string {
  if (LIVE_ONLY_COMMANDS.includes(command.name))
    throw new UserError('no run is alive', 'Start or resume one with: supervise');
  return recordOffline(paths, (state) => handleCommand(state, command, { isAlive: false })).reply;
}

/** Records the events that `decide` returns, holding the run's lock. Throws while a supervisor is alive. */
export function recordOffline<Decision extends { events: Event[] }>(
  paths: Paths,
  decide: (state: State) => Decision,
): Decision {
  // Taking the lock would create the store in a repository that has had no run.
  if (readJournal(paths.journal).events.length === 0) throw noRunError();
  const lock = acquireLock(paths.store);
  try {
    const journal = readJournal(paths.journal);
    const state = fold(journal.events);
    if (!state) throw noRunError();
    const decision = decide(state);
    const recorder = new Recorder(
      state,
      new JournalWriter(paths.journal, journal.wholeBytes),
      new Redactor(secretsAmong(process.env)),
    );
    recorder.record({ type: 'journal-opened' }, ...decision.events);
    recorder.close();
    return decision;
  } finally {
    lock.release();
  }
}
