import type { Prices } from '../core/agents/agent-spec.js';
import type { Usage } from '../core/run/usage.js';

/** Adds an estimated cost to usage that has none. Without prices the cost stays unknown. */
export function withEstimatedCost(usage: Usage, prices: Prices | undefined): Usage {
  if (usage.costUsd !== undefined || !prices) return usage;
  const microUsd =
    usage.inputTokens * prices.input +
    usage.outputTokens * prices.output +
    usage.cachedTokens * prices.cached;
  return { ...usage, costUsd: microUsd / 1e6, estimated: true };
}
