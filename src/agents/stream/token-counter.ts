import type { Prices } from '../../core/agents/agent-spec.js';
import { addUsage, NO_USAGE, type Usage } from '../../core/run/usage.js';
import { withEstimatedCost } from '../prices.js';
import type { AgentEvent } from '../types.js';

/**
 * Counts tokens for a CLI that notes each request in a file, some more than once, and prints a total at the
 * end. Either source may be incomplete, so the larger count wins, in whichever order they arrive.
 */
export class TokenCounter {
  private itemized = NO_USAGE;
  private reported = NO_USAGE;
  private readonly requests = new Set<string>();

  constructor(private readonly prices: Prices | undefined) {}

  request(id: string, usage: Usage): AgentEvent[] {
    if (this.requests.has(id)) return [];
    this.requests.add(id);
    this.itemized = addUsage(this.itemized, usage);
    return this.total(this.itemized);
  }

  total(usage: Usage): AgentEvent[] {
    const added = usageIncrease(this.reported, usage);
    if (!(added.inputTokens || added.outputTokens || added.cachedTokens)) return [];
    this.reported = addUsage(this.reported, added);
    return [{ type: 'usage', usage: withEstimatedCost(added, this.prices) }];
  }
}

export function usageIncrease(before: Usage, now: Usage): Usage {
  return {
    inputTokens: Math.max(0, now.inputTokens - before.inputTokens),
    outputTokens: Math.max(0, now.outputTokens - before.outputTokens),
    cachedTokens: Math.max(0, now.cachedTokens - before.cachedTokens),
  };
}
