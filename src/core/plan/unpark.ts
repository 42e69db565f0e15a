import type { CommandLine } from '../run/remedy.js';
import { ANSWER_PLACEHOLDER, itemCommand } from '../run/remedy.js';
import type { ItemState } from './state.js';

/** The commands that get a parked or skipped item going again, the likeliest first. */
export function unparkCommands({ item: { id }, parked }: ItemState): [CommandLine, ...CommandLine[]] {
  switch (parked?.kind) {
    case 'question':
      return [itemCommand('answer', id, ANSWER_PLACEHOLDER)];
    case 'conflict':
      return [itemCommand('resolve', id)];
    case 'held':
      return [itemCommand('accept', id), itemCommand('reject', id, ANSWER_PLACEHOLDER)];
    case 'taken':
      return [itemCommand('submit', id), itemCommand('retry', id)];
    default:
      return [itemCommand('retry', id), itemCommand('take', id)];
  }
}
