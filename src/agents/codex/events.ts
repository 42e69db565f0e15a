import { z } from 'zod';
import type { Usage } from '../../core/run/usage.js';
import { count } from '../stream/event-line.js';

/** Codex's input count includes the cached tokens, and its output count the reasoning. */
export const usageSchema = z
  .object({ input_tokens: count, cached_input_tokens: count, output_tokens: count })
  .transform(
    (usage): Usage => ({
      inputTokens: usage.input_tokens - usage.cached_input_tokens,
      outputTokens: usage.output_tokens,
      cachedTokens: usage.cached_input_tokens,
    }),
  );

const call = { id: z.string(), status: z.string() };

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    ...call,
    command: z.string(),
    aggregated_output: z.string(),
  }),
  z.object({ type: z.literal('file_change'), ...call, changes: z.array(z.object({ path: z.string() })) }),
  z.object({
    type: z.literal(['collab_tool_call', 'mcp_tool_call']),
    tool: z.string(),
    server: z.string().nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal(['reasoning', 'todo_list', 'web_search']) }),
]);

/** The parts of `codex exec --json` that we read. */
export const codexEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('item.started'), item: itemSchema }),
  z.object({ type: z.literal('item.completed'), item: itemSchema }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.completed'), usage: usageSchema }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

export const ROUTINE_EVENTS = ['turn.started', 'item.updated'];

export type CodexEvent = z.infer<typeof codexEventSchema>;
export type CodexItem = z.infer<typeof itemSchema>;
