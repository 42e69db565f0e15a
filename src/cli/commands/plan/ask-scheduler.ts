import { oneLine } from '../../../base/text.js';
import type { StandaloneRequest } from '../../../engine/scheduler/standalone.js';
import { SELF } from '../../self.js';
import { interruptible } from '../../terminal/signals.js';

/** Asks the scheduler from a terminal. */
export function askFromTerminal<Reply>(
  reason: StandaloneRequest<unknown>['reason'],
  env: Record<string, string>,
  ask: (request: Omit<StandaloneRequest<unknown>, 'question'>) => Promise<Reply>,
): Promise<Reply> {
  const warn = (text: string): void => console.error(`Warning: ${oneLine(text, 400)}`);
  return interruptible((signal) => ask({ reason, env, self: SELF, signal, warn }));
}
