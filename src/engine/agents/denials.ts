import { ACP_PERMIT } from '../../agents/acp/traits.js';
import { ADAPTERS } from '../../agents/adapters.js';
import type { AgentEvent } from '../../agents/types.js';
import { listOf, oneLine } from '../../base/text.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';

const MAX_KEPT = 100;

/** What a CLI refused its model in one launch. The work may land all the same, with a part missing. */
export class Denials {
  private readonly calls = new Set<string>();

  constructor(private readonly worktree: string) {}

  add(event: AgentEvent): void {
    if (event.type !== 'denial' || this.calls.size >= MAX_KEPT) return;
    this.calls.add(oneLine(`${event.tool} ${event.input.replaceAll(`${this.worktree}/`, '')}`, 120));
  }

  describe(who: string, spec: AgentSpec): string | undefined {
    if (this.calls.size === 0 || 'command' in spec) return undefined;
    const calls = listOf(
      [...this.calls].map((call) => `\`${call}\``),
      5,
    );
    if ('acp' in spec) return `${who} was denied ${calls}. ${ACP_PERMIT}`;
    return `${who} was denied ${calls} by ${spec.use}. ${ADAPTERS[spec.use].permit}`;
  }
}
