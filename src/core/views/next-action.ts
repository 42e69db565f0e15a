import { unparkCommands } from '../plan/unpark.js';
import type { End } from '../run/events.js';
import { type CommandLine, START_RUN } from '../run/remedy.js';
import type { State } from '../state.js';

/** What the user does with the run as a whole, once its needs are met. */
export interface NextAction {
  kind: 'review' | 'start' | 'resume' | 'watch';
  command: CommandLine;
}

export function nextAction(state: State, isAlive: boolean): NextAction {
  if (state.run.ended?.state === 'achieved') return { kind: 'review', command: reviewCommand(state) };
  if (!isAlive) return { kind: 'start', command: START_RUN };
  return state.run.paused
    ? { kind: 'resume', command: ['supervise', 'resume'] }
    : { kind: 'watch', command: ['supervise', 'status'] };
}

/** What to run after an end that has no remedy of its own. */
export function commandsAfterEnd(state: State, end: End): CommandLine[] {
  if (end.state === 'achieved') return [reviewCommand(state)];
  if (end.state !== 'unmet') return [START_RUN];
  const items = [...state.plan.items.values()];
  const stuck =
    items.find(({ status }) => status === 'parked') ??
    items.find(({ status, item }) => status === 'skipped' && !item.skipped);
  return stuck ? [unparkCommands(stuck)[0], START_RUN] : [START_RUN];
}

function reviewCommand({ line, run, target }: State): CommandLine {
  const since = line.commit === run.base ? '' : `${run.base.slice(0, 7)}..`;
  return ['git', 'log', '--stat', since + target.name];
}
