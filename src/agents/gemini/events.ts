import { z } from 'zod';
import type { Usage } from '../../core/run/usage.js';
import { count } from '../stream/event-line.js';

/** The input includes the cached tokens, and thinking shows only in the total. */
export function usageOf(tokens: { input: number; cached: number; total: number }): Usage {
  const { input, cached, total } = tokens;
  return { inputTokens: input - cached, outputTokens: total - input, cachedTokens: cached };
}

const errorSchema = z.object({ type: z.string(), message: z.string() });

/** The parts of Gemini CLI's `stream-json` output that we read. */
export const geminiEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), session_id: z.string(), model: z.string().optional() }),
  z.object({ type: z.literal('message'), role: z.string(), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.record(z.string(), z.unknown()),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_id: z.string(),
    output: z.string().nullish(),
    error: errorSchema.nullish(),
  }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({
    type: z.literal('result'),
    status: z.string(),
    error: errorSchema.nullish(),
    stats: z.object({ input_tokens: count, cached: count, total_tokens: count }).nullish(),
  }),
]);

export type GeminiEvent<Type = string> = z.infer<typeof geminiEventSchema> & { type: Type };
