import { UserError } from '../base/user-error.js';
import type { Command } from '../core/run/commands.js';

export function retryCommand(
  item: string | undefined,
  { all = false, allow = [] }: { all?: boolean; allow?: string[] },
): Extract<Command, { name: 'retry' | 'retry-all' }> {
  if (all === (item !== undefined))
    throw new UserError('retry takes one item, or --all', 'For example: supervise retry 3');
  return item === undefined ? { name: 'retry-all', allow } : { name: 'retry', item, allow };
}
