import { oneLine, plural, stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { fold } from '../../core/fold.js';
import type { State } from '../../core/state.js';
import { runStatus } from '../../core/views/explain.js';
import { acquireLock, lockHolder } from '../../engine/control/lock.js';
import { JournalWriter, readJournal } from '../../engine/journal/journal.js';
import type { Paths } from '../../engine/storage/paths.js';
import { totals } from '../../report/summary.js';
import { currentRepository } from '../current-repository.js';
import { EXIT } from '../exit-codes.js';
import type { RunFlags } from '../run/flags.js';
import { toJson } from '../terminal/json.js';
import { control } from './control.js';
import { run } from './run.js';

export interface GoalFlags extends RunFlags {
  until?: string;
  protect?: string[];
  clear?: boolean;
}

export async function goal(
  words: string,
  { until, protect = [], clear, ...flags }: GoalFlags,
): Promise<number> {
  const text = words.trim();
  if (clear && text !== '')
    throw new UserError('--clear takes no goal', 'Clear the old one first, then set the new one.');
  if (until?.trim() === '')
    throw new UserError('--until is empty', 'Give a shell line that exits 0 once the goal is met.');
  if (text !== '') return run({ ...flags, mission: { kind: 'goal', text, until, protect } });
  if (until !== undefined || protect.length > 0) {
    throw new UserError(
      'the goal has no text',
      'For example: supervise goal "Make all tests pass" --until "npm test"',
    );
  }

  const { paths } = await currentRepository();
  const found = fold(readJournal(paths.journal).events);
  const state = found?.mission?.kind === 'goal' && !found.run.isAbandoned ? found : undefined;
  if (!state)
    console.log(flags.json ? 'null' : 'No goal is set. Set one with: supervise goal "TEXT" --until LINE');
  else if (clear) await drop(paths);
  else show(state, lockHolder(paths.store) !== undefined, flags.json === true);
  return EXIT.achieved;
}

function show(state: State, isAlive: boolean, asJson: boolean): void {
  const { mission, policy } = state;
  const { round } = state.missionProgress;
  const { goal, excused = [] } = state.gates;
  const text = mission?.kind === 'goal' ? mission.text : '';
  const facts = {
    text,
    until: policy.until,
    state: runStatus(state, isAlive),
    rounds: round.number,
    reason: goal?.failure?.reason,
  };
  if (asJson) return void console.log(toJson(facts));
  const rows = {
    goal: text,
    until: policy.until ?? 'the reviewer finds it met',
    'and until': excused.length > 0 ? `${excused.join(', ')} passes` : undefined,
    state: `${facts.state}, ${plural(round.number, 'round')}`,
    'so far': totals(state),
    'last try': facts.reason,
  };
  for (const [label, value] of Object.entries(rows))
    if (value) console.log(`${label.padEnd(9)}  ${oneLine(value, 600)}`);
  if (goal?.failure?.evidence) console.log(`\n${stripControlCodes(goal.failure.evidence).trimEnd()}`);
}

async function drop(paths: Paths): Promise<void> {
  if (lockHolder(paths.store)) await control({ name: 'stop' });
  const lock = acquireLock(paths.store);
  try {
    const journal = new JournalWriter(paths.journal, readJournal(paths.journal).wholeBytes);
    const at = Date.now();
    journal.append([
      { type: 'journal-opened', at },
      { type: 'run-abandoned', at },
    ]);
    journal.close();
  } finally {
    lock.release();
  }
  console.log('The goal is dropped. What landed for it stays.');
}
