import type { CommandRules, OpenCall } from '../process/types.js';
import type { Invocation } from './adapter.js';
import { noteEndedCall } from './ended-calls.js';
import type { AgentEvent, AgentRequest } from './types.js';

/** The oldest is forgotten first. */
const MAX_OPEN_CALLS = 100;

/** Follows an agent's shell calls, so that the launcher can time them. */
export class OpenCalls {
  readonly rules: CommandRules;
  private open: OpenCall[] = [];

  constructor(
    private readonly invocation: Invocation,
    { limits, onEvent }: Pick<AgentRequest, 'limits' | 'onEvent'>,
  ) {
    this.rules = {
      defaultMs: limits.commandMs,
      // Whatever time-out the model asks for, it keeps time to go on after a hang.
      maxMs: Math.max(limits.commandMs, limits.holdMs ?? 0, limits.timeMs / 2),
      holdMs: limits.holdMs,
      openCalls: () => this.open,
      onEnd({ id }, reason) {
        noteEndedCall(invocation.env, id, reason);
        onEvent({ type: 'text', text: `supervise: ending a command, which ${reason}` });
      },
    };
  }

  observe(event: AgentEvent): void {
    // A call may be reported again, with more of its input.
    if (event.type === 'tool-result' || event.type === 'tool-call')
      this.open = this.open.filter(({ id }) => id !== event.id);
    if (event.type === 'tool-call' && this.invocation.shellTools?.includes(event.name))
      this.open = [...this.open, { id: event.id, timeoutMs: event.timeoutMs }].slice(-MAX_OPEN_CALLS);
  }
}
