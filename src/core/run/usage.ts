import { z } from 'zod';
import type { Stored } from '../define-event.js';

export const usageSchema = z.object({
  /** Not counting `cachedTokens`. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number(),
  /** Absent when the agent gave no cost: unknown is not zero. */
  costUsd: z.number().optional(),
  /** The cost came from configured prices, not from the agent. */
  estimated: z.boolean().optional(),
});

export type Usage = Stored<typeof usageSchema>;

/** Sums of the same costs in another order differ by less. */
const ROUNDING_USD = 1e-9;

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const isPriced = a.costUsd !== undefined || b.costUsd !== undefined;
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    ...(isPriced && { costUsd: (a.costUsd ?? 0) + (b.costUsd ?? 0) }),
    ...((a.estimated || b.estimated) && { estimated: true }),
  };
}

/** What token limits count. Cache reads are left out: they repeat the whole context on every turn. */
export function countedTokens(usage: Usage): number {
  return usage.inputTokens + usage.outputTokens;
}

/** What `total` holds over `part`, unless that is nothing. */
export function usageBeyond(total: Usage, part: Usage): Usage | undefined {
  const more = (field: 'inputTokens' | 'outputTokens' | 'cachedTokens' | 'costUsd'): number =>
    Math.max(0, (total[field] ?? 0) - (part[field] ?? 0));
  const rest: Usage = {
    ...total,
    inputTokens: more('inputTokens'),
    outputTokens: more('outputTokens'),
    cachedTokens: more('cachedTokens'),
    ...(total.costUsd !== undefined && { costUsd: more('costUsd') }),
  };
  return countedTokens(rest) + rest.cachedTokens > 0 || more('costUsd') > ROUNDING_USD ? rest : undefined;
}
