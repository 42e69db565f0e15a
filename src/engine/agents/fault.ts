import type { AgentResult } from '../../agents/types.js';
import type { AgentFault } from '../../core/agents/fault.js';
import type { Exit } from '../../process/types.js';

/** How a launch failed, if the cause may lie with the agent. A busy service or a usage limit has rules of its own. */
export function faultKindOf(
  { exit, error }: AgentResult,
  hasAnswered: boolean,
): AgentFault['kind'] | undefined {
  if (error?.kind === 'missing' || error?.kind === 'auth' || error?.kind === 'billing') return 'account';
  if (error) return error.kind === 'other' ? 'error' : undefined;
  if (hasAnswered) return undefined;
  const hasFallenSilent = exit.how === 'stopped' && ['startup', 'silence'].includes(exit.stop.kind);
  return hasFallenSilent || (exit.how === 'exited' && exit.code !== 0) ? 'exit' : undefined;
}

/** An agent that gave its result and then hung has still finished. */
export function hasFinished(exit: Exit): boolean {
  return exit.how === 'exited'
    ? exit.code === 0
    : exit.how === 'stopped' && exit.stop.kind === 'after-result';
}
