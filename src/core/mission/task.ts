import { itemFromText } from '../owner/commands.js';
import type { State } from '../state.js';
import type { MissionStep } from './mission.js';

/** A task is one item, and is achieved once that has landed, with any that the user added. */
export function decideTask(state: State, text: string): MissionStep {
  const items = [...state.plan.items.values()];
  if (!items.some(({ origin }) => origin === 'step'))
    return state.run.ending
      ? undefined
      : [{ type: 'items-added', origin: 'step', items: [itemFromText(text, state.plan.items)] }];
  const isDone = items.every(
    ({ status, origin }) => status === 'landed' || (status === 'skipped' && origin !== 'step'),
  );
  return isDone ? { achieved: `the task is done, and ${state.target.name} holds it` } : undefined;
}
