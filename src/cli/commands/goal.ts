import { oneLine, plural, stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { State } from '../../core/state.js';
import { type GoalStatus, goalStatus } from '../../core/views/goal.js';
import { dropGoal } from '../../engine/control/client.js';
import { readRun } from '../../engine/control/queries.js';
import { totals } from '../../report/summary.js';
import { currentRepository } from '../current-repository.js';
import { EXIT } from '../exit-codes.js';
import type { RunFlags } from '../run/flags.js';
import { toJson } from '../terminal/json.js';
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
  const last = readRun(paths);
  const status = last && goalStatus(last.state, last.isAlive);
  if (!last || !status)
    console.log(flags.json ? 'null' : 'No goal is set. Set one with: supervise goal "TEXT" --until LINE');
  else if (clear) {
    await dropGoal(paths, ({ reply }) => console.log(stripControlCodes(reply)));
    console.log('The goal is dropped. What landed for it stays.');
  } else if (flags.json) console.log(toJson(status));
  else printGoal(status, last.state);
  return EXIT.achieved;
}

function printGoal(status: GoalStatus, state: State): void {
  const { goal, excused = [] } = state.gates;
  const rows = {
    goal: status.text,
    until: status.until ?? 'the reviewer finds it met',
    'and until': excused.length > 0 ? `${excused.join(', ')} passes` : undefined,
    state: `${status.state}, ${plural(status.rounds, 'round')}`,
    'so far': totals(state),
    'last try': status.reason,
  };
  for (const [label, value] of Object.entries(rows))
    if (value) console.log(`${label.padEnd(9)}  ${oneLine(value, 600)}`);
  if (goal?.failure?.evidence) console.log(`\n${stripControlCodes(goal.failure.evidence).trimEnd()}`);
}
