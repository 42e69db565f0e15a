import type { Prices } from '../../core/agents/agent-spec.js';
import { addUsage, NO_USAGE, type Usage } from '../../core/run/usage.js';
import { withEstimatedCost } from '../prices.js';
import { usageIncrease } from '../stream/token-counter.js';
import type { AgentEvent } from '../types.js';
import type { ApiUsage, ClaudeEvent } from './events.js';

/**
 * Claude repeats a message's usage with each of its blocks, and the whole session's in each result.
 * This counter reports only what is new. Cache writes count as input, since they are billed as such.
 */
export class ClaudeUsageCounter {
  private total: Usage = NO_USAGE;
  private readonly messages = new Map<string, Usage>();

  constructor(private readonly prices: Prices | undefined) {}

  message(id: string, usage: ApiUsage): AgentEvent[] {
    const before = this.messages.get(id) ?? NO_USAGE;
    const added = usageIncrease(before, {
      inputTokens: usage.input_tokens + usage.cache_creation_input_tokens,
      outputTokens: usage.output_tokens,
      cachedTokens: usage.cache_read_input_tokens,
    });
    this.messages.set(id, addUsage(before, added));
    return this.report(withEstimatedCost(added, this.prices));
  }

  /** Adds what the stream left out, such as a subagent's last message, and settles the cost. */
  result(result: ClaudeEvent<'result'>): AgentEvent[] {
    const models = Object.values(result.modelUsage ?? {});
    const billed = models
      .map((model) => ({
        inputTokens: model.inputTokens + model.cacheCreationInputTokens,
        outputTokens: model.outputTokens,
        cachedTokens: model.cacheReadInputTokens,
      }))
      .reduce(addUsage, NO_USAGE);
    const added = usageIncrease(this.total, billed);

    // Claude makes up a price for a model that it doesn't know. The project's own prices are better.
    const isGuess = models.some((model) => model.costBasis === 'unknown');
    if (result.total_cost_usd === 0 || (isGuess && this.prices))
      return this.report(withEstimatedCost(added, this.prices));
    const costUsd = result.total_cost_usd - (this.total.costUsd ?? 0);
    return this.report({ ...added, costUsd, ...(isGuess && { estimated: true }) });
  }

  private report(usage: Usage): AgentEvent[] {
    if (!(usage.inputTokens || usage.outputTokens || usage.cachedTokens || usage.costUsd)) return [];
    this.total = addUsage(this.total, usage);
    return [{ type: 'usage', usage }];
  }
}
